from pu.cli.main import run

run()
