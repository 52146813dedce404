"""The reference MCTS engine: `search` for one position, `Engine` for a game in progress."""

from mctscheck_engine.leaves import Uniform, WinFirst
from mctscheck_engine.live import Engine
from mctscheck_engine.options import Options
from mctscheck_engine.result import SearchResult
from mctscheck_engine.searcher import search
from mctscheck_engine.selection import PUCT, UCT
from mctscheck_engine.tracing import Iteration
from mctscheck_engine.versioned import Position, VersionedGame

__all__ = [
    "PUCT",
    "UCT",
    "Engine",
    "Iteration",
    "Options",
    "Position",
    "SearchResult",
    "Uniform",
    "VersionedGame",
    "WinFirst",
    "search",
]
