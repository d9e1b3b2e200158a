"""The few insides of the package that tests look at."""

from pathfinder_nb.api import _actions
from pathfinder_nb.api._consultation import engine_of
from pathfinder_nb.core.queries._service import source_of


def queries_of(service):
    return {query.name: query for query in source_of(service).queries}


def views_of(consultation):
    return _actions.views_of(engine_of(consultation))
