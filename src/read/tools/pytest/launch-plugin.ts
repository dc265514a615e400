export const PLUGIN_NAME = 'flake_triage_select'

/** Starts each line on which the plug-in lists a test. */
export const LISTED = 'flake-triage test: '

/** Starts each line on which it prints a `LocatedTest`. */
export const LOCATED = 'flake-triage place: '

/** Starts the line on which it prints the `RunSettings` of a listing. */
export const SETTINGS = 'flake-triage settings: '

/**
 * A pytest plug-in that lists tests, or runs those in `request.json` in that order. Before 8.2, pytest cannot take
 * its arguments from a file, and only pytest knows which report its configuration asks for.
 */
export const PLUGIN = `import json
import os

import pytest

with open(os.path.join(os.path.dirname(__file__), "request.json"), encoding="utf-8") as file:
    REQUEST = json.load(file)
TESTS = REQUEST.get("tests")
SETTINGS = {}


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    # Coverage is a report too: a launch that writes none must not replace it, nor fail for covering too little.
    if not REQUEST.get("reportSuffix"):
        early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    given = vars(config.option).get
    if given("xmlpath"):
        SETTINGS["reportPath"] = os.path.abspath(os.path.expanduser(os.path.expandvars(given("xmlpath"))))
    has_bucket = not given("random_order_bucket", "none").startswith(("none", "default:"))
    if given("randomly_reorganize") or given("random_order_enabled") or has_bucket:
        SETTINGS["reorders"] = "by-seed"
    if any(given(option) for option in ("lf", "failedfirst", "newfirst", "stepwise", "stepwise_skip", "testmon")):
        SETTINGS["reorders"] = "by-cache"
    suffix = REQUEST.get("reportSuffix")
    for option in ("xmlpath", "htmlpath", "report_log"):
        path = getattr(config.option, option, None)
        if path:
            stem, extension = os.path.splitext(str(path))
            setattr(config.option, option, stem + "." + suffix + extension if suffix else None)
    if not suffix:
        config.option.log_file = os.devnull
    if REQUEST.get("standalone"):
        files = list(dict.fromkeys(test.split("::")[0] for test in TESTS))
        if all(os.path.isfile(path) for path in files):
            config.args[:] = files


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(config, items):
    collected = {config.cwd_relative_nodeid(item.nodeid): item for item in items}
    yield
    if TESTS is not None:
        wanted = [collected[test] for test in TESTS if test in collected]
        kept = set(wanted)
        config.hook.pytest_deselected(items=[item for item in items if item not in kept])
        items[:] = wanted


def pytest_collection_finish(session):
    if session.config.option.collectonly:
        print("\\n${SETTINGS}" + json.dumps(SETTINGS))
        for item in session.items:
            name = session.config.cwd_relative_nodeid(item.nodeid)
            path, line, _ = item.location
            file = os.path.join(str(session.config.rootdir), path)
            print("\\n${LISTED}" + json.dumps(name))
            print("${LOCATED}" + json.dumps({"name": name, "file": file, "line": (line or 0) + 1}))
`
