import yaml

from tests.deploy.tools import ROOT, run, tool

WORKFLOWS = ROOT / ".github/workflows"


def test_actionlint_accepts_the_workflows():
    assert not run(tool("actionlint"), WORKFLOWS / "ci.yml", WORKFLOWS / "contract.yml", cwd=ROOT).stdout


def test_real_servers_run_only_once_the_eula_is_accepted():
    jobs = yaml.safe_load((WORKFLOWS / "contract.yml").read_text())["jobs"]
    assert {job.get("if") for job in jobs.values()} == {"vars.MCMASON_ACCEPT_EULA == 'true'"}
