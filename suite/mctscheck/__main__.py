from mctscheck.cli import main

main(prog_name="mctscheck")
