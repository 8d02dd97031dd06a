"""What every page can reach."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from flask import current_app
from werkzeug.local import LocalProxy

from companion.session.session import Session
from companion.storage.catalogue import Catalogue
from companion.storage.database import Database
from companion.storage.settings import Settings
from companion.watcher.watcher import Watcher
from companion.web.pairing import Pairing, Role
from companion.web.server import Server

_T = TypeVar("_T")


@dataclass(frozen=True)
class Household:
    session: Session
    watcher: Watcher
    server: Server
    pairing: Pairing
    _desks: dict[object, Any] = field(default_factory=dict)

    @property
    def database(self) -> Database:
        return self.session.database

    @property
    def catalogue(self) -> Catalogue:
        return self.session.catalogue

    @property
    def settings(self) -> Settings:
        return Settings(self.database)

    def desk(self, kind: Callable[["Household"], _T]) -> _T:
        """An area's work in hand, such as cards waiting to be confirmed: made on first use, shared by all screens."""
        if kind not in self._desks:
            self._desks.setdefault(kind, kind(self))
        return cast(_T, self._desks[kind])

    def join_link(self, role: Role) -> str | None:
        url = self.server.network_url
        return url and f"{url}join/{self.pairing.keys[role]}"


household = cast(Household, LocalProxy(lambda: current_app.extensions["household"]))
