from riskboard.cli import app

app(prog_name="riskboard")
