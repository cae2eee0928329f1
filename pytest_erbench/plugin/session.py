"""One pytest run that uses us, from its settings to its verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from sqlite_utils import Database

from pytest_erbench.errors import ErbenchError
from pytest_erbench.models.info import ModelInfo
from pytest_erbench.models.spec import DEFAULT_MODEL
from pytest_erbench.plugin import distributed, override
from pytest_erbench.plugin.cases import report_cases
from pytest_erbench.plugin.collection import Collection
from pytest_erbench.plugin.display import Display, header
from pytest_erbench.plugin.items import ASKED, Items
from pytest_erbench.plugin.ledger import Ledger, Plan
from pytest_erbench.plugin.models import Models
from pytest_erbench.plugin.reading import Given, read_settings
from pytest_erbench.plugin.scope import Scope
from pytest_erbench.plugin.suites import Suites
from pytest_erbench.questions.question import Question
from pytest_erbench.reports.files import check_writable
from pytest_erbench.run.engine import Engine, digest, versions
from pytest_erbench.run.extensions import gather
from pytest_erbench.run.publish import publish
from pytest_erbench.run.replies import Replies
from pytest_erbench.scoring.assessment import assess
from pytest_erbench.scoring.rules import Rule
from pytest_erbench.scoring.run import Run


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except ErbenchError as error:
        raise pytest.UsageError(str(error)) from None


class ErbenchSession:
    @_as_usage_error()
    def __init__(self, session: pytest.Session) -> None:
        config = self._config = session.config
        self._session = session
        self._is_worker = hasattr(config, "workerinput")
        self._is_controller = config.pluginmanager.has_plugin("dsession")
        self._display = Display(config)

        given, extensions = Given(config), gather(config.pluginmanager)
        scope = self._scope = Scope.of(config, given)
        settings = read_settings(given, config.rootpath, extensions.types, self._display.say)
        settings = self._settings = replace(settings, databases=scope.databases)
        engine = self._engine = Engine(settings, extensions)
        config.add_cleanup(engine.close)
        if scope.flagged:
            self._check_files()

        specs, description, home = self._choose_model()
        self.models = Models(engine, specs)
        self.items = Items(engine)
        self.collection = Collection(engine, self.models, given)
        self.collection.node_ids = scope.node_ids
        self._ledger = Ledger(config.hook)
        self._pool_started = False
        if scope.alone and not scope.dry and not self._is_worker:
            engine.open_pool(self.models.pooled).warm_up()  # while the questions are made

        questions = {path: engine.questions(path) for path in scope.databases if scope.generates}
        counts = {path: len(found) for path, found in questions.items()}
        description = description or ", ".join(self.models.labels)
        here = config.invocation_params.dir
        self._display.header = list(header(settings, scope, counts, description, here))
        self._display.redact = settings.redact
        self._register(questions, home)

    def _check_files(self) -> None:
        for path in self._settings.databases:
            self._engine.suite(path)
        if not self._is_worker and not self._scope.dry:
            for path in self._settings.reports.values():
                check_writable(path)

    def _choose_model(self) -> tuple[Sequence[str], str, Path]:
        """The models to pool, the header's words for an unnamed one, and where fixtures are seen."""
        settings, root = self._settings, self._config.rootpath
        module = override.overriding_module(self._config) if self._scope.generates else None
        if module and settings.models:
            raise override.conflict(module.__file__)
        if module:
            return (
                (),
                f"the erbench_model fixture of {module.__file__}",
                override.folder_of(module) or root,
            )
        if settings.models or not self._scope.generates:
            return settings.models, "", root
        override.refuse_unloaded_override(self._config)
        if settings.gate:
            raise ErbenchError(
                "a gate rule or a baseline needs a named model, and the embedded default will not "
                f"stand in for one. Pass --erbench-model NAME (the default is {DEFAULT_MODEL})."
            )
        return (DEFAULT_MODEL,), f"{DEFAULT_MODEL} (the embedded default, as none was named)", root

    def _register(self, questions: dict[Path, list[Question]], home: Path) -> None:
        plugins: list[object] = [self._display, self.models, self.items, self.collection]
        if self._scope.generates:
            plugins.append(Suites(questions, home, self._config.rootpath, self.items))
        if self._scope.alone:
            self._config.args = []
        if self._is_worker:
            plugins.append(distributed.Worker(self._engine, self.models, self._ledger))
        if self._is_controller:
            plugins.append(distributed.Controller(self._start_pool))
        for plugin in plugins:
            self._config.pluginmanager.register(plugin, f"erbench-{type(plugin).__name__.lower()}")

    def database(self, path: Path | None) -> Database:
        if path is None and not self._settings.databases:
            pytest.skip("erbench has no database: pass --erbench-db PATH")
        return self._engine.database(path or self._settings.databases[0])

    def record(self, report: pytest.TestReport) -> None:
        if not self._is_worker:
            distributed.receive(report, self._engine, self.models, self._ledger)
            self._ledger.add(report)

    @_as_usage_error()
    def before_tests(self) -> None:
        session, planned = self._session, self.collection.planned
        collection_failed = (
            session.testsfailed and not self._config.option.continue_on_collection_errors
        )
        if self._is_controller or (collection_failed and not self._is_worker):
            return
        plan = self._ledger.plan = Plan(
            planned=len(planned),
            selected=sum(ASKED in item.stash for item in session.items),
            digest=digest(asked.question for asked in planned),
            labels=tuple(dict.fromkeys(asked.label for asked in planned)),
            custom_tests=self.collection.custom_tests,
        )
        self.models.custom_tests = plan.custom_tests
        if not plan.selected and not plan.custom_tests:
            return
        if self._scope.dry:
            self._describe_plan(plan)
            return
        if distributed.RemoteReplies.available(self._config):
            self._engine.replies = distributed.RemoteReplies(self._config, plan)
        else:
            self._start_pool(plan)
        self._engine.examiner.prepare()
        self.items.schedule(session.items, distributed=self._is_worker)

    def _start_pool(self, plan: Plan) -> Replies:
        engine = self._engine
        pool = engine.open_pool(self.models.pooled, gives_verdict=plan.custom_tests)
        if not self._pool_started:
            self._ledger.plan = plan
            self._check_files()
            pool.prepare()
            self._pool_started = True
        assert engine.replies is not None
        return engine.replies

    def _describe_plan(self, plan: Plan) -> None:
        engine = self._engine
        pool = engine.open_pool(self.models.pooled, gives_verdict=plan.custom_tests)
        lines = [] if self._settings.redact else list(dict.fromkeys(engine.notes))
        asked = [item.stash[ASKED] for item in self._session.items if ASKED in item.stash]
        for label in self.models.labels:
            trials = (engine.examiner.trial(a.question) for a in asked if a.label == label)
            lines.append(
                pool.estimate(label, [each for trial in trials for each in trial.requests])
            )
        if self._settings.gate:
            lines.append(f"no rule is judged under {self._scope.unjudged}")
        for line in lines:
            self._display.say(f"erbench: {line}")

    def after_tests(self, interruption: BaseException | None) -> None:
        engine, plan = self._engine, self._ledger.plan
        if self._is_worker or self._scope.dry or isinstance(interruption, pytest.UsageError):
            return
        if engine.pool:
            engine.pool.close()
        if not (self._scope.flagged or plan.custom_tests):
            return
        if not self._settings.gate and not plan.selected:
            return  # an earlier report stays as it is

        run = self._run(interruption)
        rules = [
            Rule(bound="min", metric="pass", threshold=share, scope=(f"test.{test}",))
            for test, share in self._ledger.min_pass.items()
        ]
        gate = replace(self._settings.gate, rules=(*self._settings.gate.rules, *rules))
        assessment = self._display.assessment = assess(run, gate)
        problems = publish(
            assessment, self._settings.reports, self._config.hook, redact=self._settings.redact
        )

        cases = {f"report {n}": problem for n, problem in enumerate(problems, 1)}
        checks = {
            c.name: None if c.status == "passed" else f"{c.status}: {c.message}"
            for c in assessment.verdict.checks
        }
        report_cases(self._session, {**checks, **cases})
        if (
            run.stopped
            and engine.pool
            and self._settings.pool.cache
            and not self._settings.pool.offline
        ):
            self._display.closing.append(
                "To go on from here with this run's own replies, add "
                f"--erbench-resume={self._settings.pool.run_id}"
            )
        if engine.stopped and isinstance(interruption, KeyboardInterrupt) and self._is_controller:
            # xdist calls any early stop an interruption; this one is an inconclusive run.
            raise self._session.Failed(engine.stopped)

    def _run(self, interruption: BaseException | None) -> Run:
        engine, ledger, plan = self._engine, self._ledger, self._ledger.plan
        infos = {info.label: info for info in (engine.pool.infos() if engine.pool else ())}
        infos.update(self.models.app_infos)
        selected = plan.selected - len(ledger.skipped)
        stopped = engine.stopped
        if interruption and not stopped and len(ledger.results) < selected:
            stopped = str(interruption) or "interrupted"
        return Run(
            results=sorted(
                ledger.results.values(), key=lambda r: (r.question.id, r.model, r.repeat)
            ),
            models=[
                infos.get(label, ModelInfo(label=label))
                for label in plan.labels or self.models.labels
            ],
            planned=plan.planned,
            selected=selected,
            stopped=stopped,
            unjudged=self._scope.unjudged,
            shard=self._settings.shard,
            digest=plan.digest,
            settings=self._settings.for_report(),
            versions={**versions(), "pytest": pytest.__version__},
            notes=list(dict.fromkeys([*engine.notes, *(engine.pool.notes if engine.pool else ())])),
        )
