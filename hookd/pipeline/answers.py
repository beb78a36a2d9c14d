"""Renders the file from which hooks answer in a project, with or without the daemon."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson

from hookd.config.norms import DeliverySettings
from hookd.core.files import remove, write_atomically
from hookd.hook.answer import answer_path
from hookd.hook.marks import ANNOUNCED, SUGGESTED, Marks, file_name
from hookd.norms.matching import Index, trigger_cues
from hookd.norms.standing import HAZARD
from hookd.pipeline.coverage import sources_for
from hookd.pipeline.offers import offers_for
from hookd.safety.redaction import excerpt
from hookd.safety.text import printable
from hookd.store.database import Store
from hookd.store.deliveries import keeps_being_broken
from hookd.store.norms import Norm, global_norms, norms_of, waiting
from hookd.store.projects import GLOBAL

_MOST_SUGGESTIONS = 5
_NOTICE_CHARACTERS = 100


class Renderer:
    """Lives for one transaction."""

    def __init__(self, store: Store, settings: DeliverySettings) -> None:
        self._store = store
        self._settings = settings
        self._globals = global_norms(store)
        self._announced = Marks(store.home, ANNOUNCED).read()
        self._suggested = Marks(store.home, SUGGESTED).read()

    def render(self, project: str) -> bool:
        """Returns whether the answer changed."""
        path = answer_path(self._store.home, project)
        own = norms_of(self._store, project)
        if project != GLOBAL and not own and not self._is_visited(project):
            remove(path)
            return False
        data = orjson.dumps(self._answer(project, own))
        if os.path.exists(path) and Path(path).read_bytes() == data:
            return False
        write_atomically(path, data, durable=False)
        return True

    def _is_visited(self, project: str) -> bool:
        return bool(self._store.value("SELECT 1 FROM folders WHERE project = ?", project))

    def _answer(self, project: str, own: list[Norm]) -> dict[str, Any]:
        live = applying(own, self._globals)
        sources = sources_for(self._store, project, live)
        enforced = [*live, *(norm for norm in own if norm.status == "merged" and norm.in_force)]
        return {
            "budget": self._settings.budget,
            "norms": [
                (
                    norm.id,
                    norm.level,
                    printable(f"{norm.trigger}: {norm.action}"),
                    "|".join(trigger_cues(norm.trigger, norm.action)),
                    [str(key) for key, source in enumerate(sources) if norm.id in source.norms],
                )
                for norm in live
            ],
            "sources": {str(key): source[:3] for key, source in enumerate(sources)},
            "enforced": [(n.id, printable(n.action), n.check) for n in enforced if n.enforced],
            "offers": offers_for(self._store, project) if self._settings.offer_lessons else [],
            "news": self._news(project, live),
            "suggestions": self._suggestions(own, live),
        }

    def _news(self, project: str, live: list[Norm]) -> dict[str, str]:
        news = {}
        for norm in live:
            key, where = norm.id, "now live"
            if norm.scope == "global":
                key, where = f"{norm.id}.global", "now live in all your projects"
            undo = "demote" if norm.scope == "global" and norm.id in self._announced else "reject"
            if key not in self._announced:
                news[key] = f"hookd: {where}: {_short(norm)}. Undo: hookd norms {undo} {norm.id}"
        by_id = {norm.id: norm for norm in live}
        for norm_id, path, removed_at in self._store.rows(
            "SELECT norm, path, removed_at FROM coverage WHERE project = ? AND removed_at", project
        ):
            key = f"{norm_id}.{file_name(str(removed_at))}"
            if key not in self._announced:
                news[key] = (
                    f"hookd: {printable(os.path.basename(path))} no longer says"
                    f" {_short(by_id[norm_id])}, so hookd does. Stop: hookd norms reject {norm_id}"
                )
        return news

    def _suggestions(self, own: list[Norm], live: list[Norm]) -> dict[str, str]:
        if not self._settings.suggest_candidates:
            return {}
        suggestions = {
            f"{norm.id}.enforce": f"hookd: agents keep breaking {_short(norm)}."
            f" Have such calls refused: hookd norms enforce {norm.id}"
            for norm in live
            if norm.tool_check and not norm.enforced and keeps_being_broken(self._store, norm.id)
        }
        for norm in waiting(own):
            if norm.id not in self._suggested and not norm.hold.startswith(HAZARD):
                suggestions[norm.id] = (
                    f"hookd: keep {_short(norm)} as a norm? Accept: hookd norms confirm {norm.id}"
                )
            if len(suggestions) >= _MOST_SUGGESTIONS:
                break
        return suggestions


def applying(own: Sequence[Norm], everywhere: Sequence[Norm]) -> list[Norm]:
    """The live norms of a project, best first. What was decided here beats a global norm."""
    live = [norm for norm in own if norm.live and norm.scope == "project"]
    for_it, against_it = Index(), Index()
    for norm in own if everywhere else ():
        if norm.scope == "project" and (norm.live or norm.status == "rejected"):
            (for_it if norm.live else against_it).add(norm.id, norm.signature)
    live += [
        norm
        for norm in everywhere
        if norm.live
        and not for_it.same(norm.signature)
        and not for_it.opposed(norm.signature)
        and not against_it.same(norm.signature)
    ]
    live.sort(key=lambda n: (n.level != "high", not n.pinned, -n.confidence, -n.last_at, n.id))
    return live


def _short(norm: Norm) -> str:
    return f'"{printable(excerpt(norm.action, _NOTICE_CHARACTERS))}"'
