"""Tables, migrations and queries: the only code with SQL.

Each query module holds functions that take a connection from `Store.read` or `Store.write`.
"""

from alison.store.database import Connection, Store

__all__ = ["Connection", "Store"]
