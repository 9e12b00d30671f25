"""The gradebook that we make is the one that nbgrader would make."""

import sqlite3
from contextlib import closing

from alembic.script import ScriptDirectory
from nbgrader import api, dbutil
from sqlalchemy import NullPool, create_engine

from grading.nbgrader_bridge.tables import create


def described(database):
    """Each table's columns, references and unique keys."""

    def pragma(what, name):
        return database.execute(f"SELECT * FROM pragma_{what}(?)", [name]).fetchall()

    return {
        table: (
            pragma("table_info", table),
            {row[2:] for row in pragma("foreign_key_list", table)},
            {tuple(pragma("index_info", row[1])) for row in pragma("index_list", table)},
        )
        for [table] in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        if table != "alembic_version"
    }


def test_a_new_gradebook_has_the_tables_and_the_revision_of_the_installed_nbgrader(tmp_path):
    path = tmp_path / "theirs.db"
    api.Base.metadata.create_all(create_engine(f"sqlite:///{path}", poolclass=NullPool))
    with closing(sqlite3.connect(":memory:")) as ours, closing(sqlite3.connect(path)) as theirs:
        create(ours)
        assert described(ours) == described(theirs) != {}
        revisions = ours.execute("SELECT version_num FROM alembic_version").fetchall()
    assert revisions == [(ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head(),)]
