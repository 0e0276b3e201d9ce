"""A pytest plug-in that reports each test to ctx. Under xdist, the workers report. PYTEST_DONT_REWRITE"""
import os
import sys

import pytest

import _ctx_lines
import _ctx_tests as tests
from _ctx_log import emit
from _ctx_settings import BAIL, COVER, ONLY, SKIP, TRACE

if TRACE:
    import _ctx_trace

if "_ctx_watch" not in sys.modules:
    raise ImportError("_ctx_pytest needs its sitecustomize, and Python 3.8")

_config = None
_asked = {}  # for each file of which the command names tests: their names, and the arguments that gave them
_unmatched = set()  # the arguments that name no test
_reports = []  # of the test that is running
_raised = False  # whether its body ended in an error, whatever a hook then made of that


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    tests.begin()
    if TRACE:
        _ctx_trace.start(early_config)
    if COVER and _ctx_lines.EXCLUSIVE:
        early_config.known_args_namespace.no_cov = True
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """Turns off the options by which one failure, or an earlier run, keeps tests from running."""
    global _config
    _config, option = config, config.option
    option.maxfail = 1 if BAIL else 0
    option.continue_on_collection_errors = True
    option.lf = option.stepwise = option.stepwise_skip = option.stepwise_reset = False


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    config, option = session.config, session.config.option
    coverage = config.pluginmanager.getplugin("_cov")
    if coverage and (ONLY or SKIP or option.file_or_dir or option.keyword or option.markexpr or option.deselect):
        coverage.options.cov_fail_under = 0  # the floor is for the whole suite
    if not option.pyargs:
        config.args[:] = _paths(config.args)


def _paths(args):
    """Keeps only the paths of the arguments, since pytest runs nothing at all if one test is not found."""
    paths, whole = {}, []
    for arg in args:
        path, _, name = str(arg).partition("::")
        real = os.path.realpath(path)
        if name or not os.path.exists(path):
            _unmatched.add(arg)
            _asked.setdefault(real, {})[name] = arg
        else:
            whole.append(real)
        if os.path.exists(path):
            paths[path] = None
    for real, names in _asked.items():
        if any((real + os.sep).startswith(path + os.sep) for path in whole):
            names[""] = None
    return list(paths)


def _path(node):
    return str(getattr(node, "path", None) or node.fspath)


def _id(nodeid):
    return tests.stable(_config.cwd_relative_nodeid(nodeid))


def _identify(item):
    names = item.nodeid.partition("::")[2].partition("[")[0].replace("::()", "").split("::")
    found = tests.definition(getattr(item, "function", None), names[-1])
    file, name = found or (tests.relative(_path(item)), ".".join(names) or item.name)
    module = getattr(getattr(item, "dtest", None), "globs", {}).get("__name__")
    if module and name.startswith(module + "."):  # a doctest is named as what it documents
        name = name[len(module) + 1 :]
    return {"id": _id(item.nodeid), "file": file, "name": name}


def _is_asked(item):
    names = _asked.get(os.path.realpath(_path(item))) if _asked else None
    if names is None:
        return True
    name = item.nodeid.partition("::")[2]
    plain = name.partition("[")[0].split("::")
    matches = {name, "", *("::".join(plain[: n + 1]) for n in range(len(plain)))} & names.keys()
    _unmatched.difference_update(names[match] for match in matches)
    return bool(matches)


def _is_plain(item):
    """Says whether a test is a def at the top of a file."""
    name = getattr(item, "originalname", None)
    return getattr(item, "cls", True) is None and tests.definition(item.function, name) is not None


def _is_file(collector):
    return isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector):
    place = {"id": _id(collector.nodeid) or ".", "file": tests.relative(_path(collector)), "name": ""}
    if os.path.isdir(_path(collector)):
        place["file"] = ""
    if _is_file(collector) and not tests.wants_file(place["file"], place["id"]):
        collector.collect = list
    if _is_file(collector):
        emit("start", **place)
    report = (yield).get_result()
    if not report.passed:
        _unmatched.difference_update(_asked.get(os.path.realpath(_path(collector)), {}).values())
        emit("result", outcome="broken" if report.failed else "skipped", message=_message(report), **place)
    if _is_file(collector):
        emit("end")
        if TRACE and report.passed and "" in _asked.get(os.path.realpath(_path(collector)), [""]):
            _ctx_trace.ran_whole(_path(collector))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if _is_asked(item)]
    yield
    if ONLY or SKIP:
        items[:] = [item for item in items if tests.wanted(_identify(item))]
        return
    for arg in sorted(_unmatched):
        emit("missing", id=arg)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item):
    test = _identify(item)
    del _reports[:]
    emit("start", **test)
    _ctx_lines.resume()
    if TRACE:
        by_name = test["file"] == tests.relative(_path(item)) and _is_plain(item)
        _ctx_trace.begin(_path(item), test["name"] if by_name else "")
    outcome = yield
    if TRACE:
        _ctx_trace.end()
    if outcome.excinfo:  # such as pytest.exit, which ends the session
        return
    own = [report for report in _reports if not hasattr(report, "context")]
    subtests = [report for report in _reports if hasattr(report, "context")]
    for report in subtests:
        label = report.head_line[len(report.location[2]) :]
        _result(dict(test, id=tests.stable(test["id"] + label)), [report])
    if not subtests or any(report.failed and not isinstance(report.longrepr, str) for report in own):
        _result(test, own)
    emit("end")


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_call():
    global _raised
    error = (yield).excinfo
    _raised = bool(error) and issubclass(error[0], (Exception, pytest.fail.Exception))


def pytest_runtest_logreport(report):
    if report.outcome == "rerun":
        del _reports[:]
    elif not hasattr(report, "node"):  # which is the worker, in the process that steers them
        _reports.append(report)


def _result(test, reports):
    worst = next((r for r in reports if r.failed), None) or next((r for r in reports if r.skipped), None)
    if worst:
        outcome = "failed" if worst.failed else "expected" if hasattr(worst, "wasxfail") else "skipped"
    elif any(report.when == "call" for report in reports):
        outcome = "expected" if _raised and not hasattr(reports[0], "context") else "passed"
    else:
        return
    emit("result", outcome=outcome, seconds=float(sum(r.duration for r in reports)), message=_message(worst), **test)


def _message(report):
    if not report or not report.failed:
        return ""
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        first, _, rest = crash.message.partition("\n")
        return "%s\n%s:%d\n%s" % (first, crash.path, crash.lineno, rest)
    lines = report.longreprtext.splitlines()
    errors = [line[1:].strip() for line in lines if line.startswith("E ")]
    if errors:
        stated = next((line for line in reversed(errors) if "Error" in line), errors[0])
        return "\n".join([stated] + [line for line in lines[-12:] if not line.endswith(stated)])
    for i, line in enumerate(lines):
        if line.startswith(("Expected", "UNEXPECTED EXCEPTION", "Differences")):  # of a doctest
            return "\n".join([" ".join(" ".join(lines[i : i + 4]).split())] + lines[-1:] + lines[:i][-3:])
    return report.longreprtext
