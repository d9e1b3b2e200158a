"""The few insides of the package that tests look at."""

from pathfinder_nb.consultation.consultation import engine_of
from pathfinder_nb.core.services import source_of
from pathfinder_nb.views import workbench_actions


def queries_of(service):
    return {query.name: query for query in source_of(service).queries}


def views_of(consultation):
    return workbench_actions.views_of(engine_of(consultation))
