from pu.cli import run

run()
