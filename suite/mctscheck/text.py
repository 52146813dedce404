"""Keeping an engine's text harmless."""


def printable(text: str) -> str:
    """`text` with control characters, other than line breaks, spelled out as escapes."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    """As `printable`, for places where a line break would pass for our own output."""
    return printable(text).replace("\n", "\\n")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
