"""One pytest run that uses us, from its settings to its verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pytest
from sqlite_utils import Database

from pytest_erbench.errors import ErbenchError
from pytest_erbench.models.reply import Request
from pytest_erbench.models.spec import DEFAULT_MODEL
from pytest_erbench.plugin import distributed, override, redaction
from pytest_erbench.plugin.collection import Collection, as_usage_error
from pytest_erbench.plugin.conclusion import conclude, gather_run, stopping_on_failure
from pytest_erbench.plugin.display import Display, header
from pytest_erbench.plugin.items import ASKED, STOPPED, Items
from pytest_erbench.plugin.ledger import Ledger, Plan
from pytest_erbench.plugin.models import Models
from pytest_erbench.plugin.reading import Given, read_settings
from pytest_erbench.plugin.scope import Scope
from pytest_erbench.plugin.suites import Suites
from pytest_erbench.questions.generate import check_columns
from pytest_erbench.questions.question import Question
from pytest_erbench.reports.files import check_writable
from pytest_erbench.run.engine import Engine, digest
from pytest_erbench.run.extensions import gather
from pytest_erbench.run.replies import PooledReplies


class ErbenchSession:
    @as_usage_error()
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
        self.items = Items(engine, self.models)
        self.collection = Collection(engine, self.models, given)
        self.collection.node_ids = scope.node_ids
        self._ledger = Ledger(config.hook)
        self._pool_started = False
        if scope.alone and not scope.dry and not self._is_worker:
            engine.open_pool(self.models.pooled).warm_up()  # while the questions are made

        questions = {path: engine.questions(path) for path in scope.databases if scope.generates}
        if questions:
            check_columns(list(map(engine.suite, questions)), settings.selection.group_by)
        counts = {path: len(found) for path, found in questions.items()}
        description = description or ", ".join(self.models.labels)
        here = config.invocation_params.dir
        self._display.header = list(header(settings, scope, counts, description, here))
        self._display.notes = [] if settings.redact else list(dict.fromkeys(engine.notes))
        self._display.redact = settings.redact
        self._register(questions, home)

    def _check_files(self) -> None:
        for path in self._settings.databases:
            self._engine.suite(path)
        if not self._is_worker and not self._scope.dry:
            for path in self._settings.reports.values():
                check_writable(path)

    def _choose_model(self) -> tuple[Sequence[str], str, Path]:
        """The models to pool, the header's words for an unnamed one, and the questions' folder."""
        settings, root = self._settings, self._config.rootpath
        module = override.overriding_module(self._config) if self._scope.generates else None
        if module and settings.models:
            raise override.conflict(module.__file__)
        if module:
            home = override.folder_of(module) or root
            return (), f"the erbench_model fixture of {module.__file__}", home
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
        if self._settings.redact:
            plugins.append(redaction)
        for plugin in plugins:
            self._config.pluginmanager.register(plugin, f"erbench-{type(plugin).__name__.lower()}")

    def database(self, path: Path | None) -> Database:
        if path is None and not self._settings.databases:
            pytest.skip("erbench has no database: pass --erbench-db PATH")
        return self._engine.database(path or self._settings.databases[0])

    def record(self, report: pytest.TestReport) -> None:
        if not self._is_worker:
            distributed.receive(report, self._engine, self.models, self._ledger)
            with stopping_on_failure(self._session, self._engine):
                self._ledger.add(report)

    @as_usage_error()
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
        if distributed.RemoteReplies.available(self._config):
            self._engine.replies = distributed.RemoteReplies(self._config, plan)
        if not plan.asks:
            return
        if self._scope.dry:
            self._announce_estimate(plan)
            return
        self._engine.examiner.prepare()
        remote = isinstance(self._engine.replies, distributed.RemoteReplies)
        if remote or not self._recall_all(self._start_pool(plan)):
            self.items.schedule(session.items, distributed=self._is_worker)

    def _start_pool(self, plan: Plan) -> PooledReplies:
        engine = self._engine
        pool = engine.open_pool(self.models.pooled, gives_verdict=plan.custom_tests)
        self._ledger.plan = plan
        if plan.asks and not self._scope.dry and not self._pool_started:
            self._check_files()
            pool.prepare()
            self._pool_started = True
        assert isinstance(engine.replies, PooledReplies)
        return engine.replies

    def _requests(self) -> Iterator[tuple[str, list[Request]]]:
        """What each pooled model is about to be asked."""
        asked = [item.stash[ASKED] for item in self._session.items if ASKED in item.stash]
        for label in self.models.labels:
            trials = (self._engine.examiner.trial(a.question) for a in asked if a.label == label)
            yield label, [request for trial in trials for request in trial.requests]

    def _announce_estimate(self, plan: Plan) -> None:
        pool = self._engine.open_pool(self.models.pooled, gives_verdict=plan.custom_tests)
        lines = [] if self._settings.redact else self._display.unseen(self._engine.notes)
        lines += [pool.estimate(label, requests) for label, requests in self._requests()]
        if self._settings.gate:
            lines.append(f"no rule is judged under {self._scope.unjudged}")
        for line in lines:
            self._display.say(f"erbench: {line}")

    def _recall_all(self, replies: PooledReplies) -> bool:
        """Takes what the cache has, and says how much that is. True if it is everything."""
        # This builds every prompt now, which a user's hook could make slow.
        if self._engine.examiner.is_hooked:
            return False
        if not any(map(replies.pool.may_recall, self.models.labels)):
            return False
        found = [replies.recall(label, r) for label, wanted in self._requests() for r in wanted]
        if self._config.get_verbosity() >= 0:
            self._display.say(f"erbench cache: has {sum(found):,} of the {len(found):,} replies")
        return all(found)

    def after_tests(self, interruption: BaseException | None) -> None:
        engine, settings, plan = self._engine, self._settings, self._ledger.plan
        if self._is_worker or self._scope.dry or isinstance(interruption, pytest.UsageError):
            return
        if engine.pool:
            engine.pool.close()
        idle = not (self._scope.flagged or plan.custom_tests)
        reported = plan.selected or (plan.custom_tests and settings.reports)
        if idle or not (settings.gate or reported or settings.shard):
            return  # an earlier report stays as it is

        run = gather_run(engine, self.models, self._ledger, self._scope.unjudged, interruption)
        self._display.assessment = conclude(self._session, engine, self._ledger, run)
        # Any other run resumes by itself, since it reads the whole cache.
        fresh_only = (settings.gives_verdict or plan.custom_tests) and not settings.reuse
        if run.stopped and fresh_only and settings.pool.cache and self.models.labels:
            self._display.resume_id = settings.pool.run_id
        if engine.stopped and isinstance(interruption, KeyboardInterrupt) and self._is_controller:
            # xdist calls any early stop an interruption; this one is an inconclusive run.
            raise self._session.Failed(STOPPED)
