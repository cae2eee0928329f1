from pytest_erbench.cli import main

main(prog_name="erbench")
