"""What has been released stays. This list may only grow."""

import inspect

import mcmason

NAMES = """Blame BlindResult Capture Difference FileInfo InputError JobResult Mason MasonError Placement
Problem Progress RefusedError SetupError Status UnavailableError capture_world diff_files info
Conversion convert read_mcschematic"""
JOB = "key wait progress"
METHODS = {
    "build": f"file at name placer guard speed move force dry_run drop_data allow_commands {JOB}",
    "apply": f"plan {JOB}",
    "undo": f"job force placer {JOB}",
    "redo": f"job force placer {JOB}",
    "reset": f"name force clear_drops {JOB}",
    "remove": f"name force {JOB}",
    "build_blind": "file at drop_data allow_commands",
    "job": "job",
    "wait": "job progress",
    "cancel": "job",
    "resume_job": "job wait progress",
    "pause": "",
    "resume": "",
    "prune": "keep_days max_megabytes",
    "diff": "name flush",
    "diff_file": "file at flush",
    "capture": "out start end dimension flush game entities sponge_version unknown drop_data",
    "capture_mcschematic": "start end dimension flush",
    "status": "name limit",
    "history": "limit build before",
    "blame": "at dimension limit",
}


def test_the_public_names_are_exactly_these():
    assert sorted(mcmason.__all__) == sorted(NAMES.split())
    assert all(callable(getattr(mcmason, name)) for name in mcmason.__all__)
    assert {name for name in dir(mcmason.Mason) if not name.startswith("_")} == METHODS.keys()


def test_no_argument_has_gone():
    for name, arguments in METHODS.items():
        assert set(arguments.split()) <= inspect.signature(getattr(mcmason.Mason, name)).parameters.keys(), (
            name
        )
