"""The JSON Schema of report.json: `python -m mctscheck.reports.schema`."""

import json

import msgspec

from mctscheck.reports.records import Report


def report_schema() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(schema | msgspec.json.schema(Report), indent=1, sort_keys=True)


if __name__ == "__main__":
    print(report_schema())
