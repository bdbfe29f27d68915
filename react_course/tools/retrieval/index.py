"""A full-text index of passages. SQLite's FTS5 keeps it, and ranks with BM25."""

import re
import sqlite3
import unicodedata

Passage = tuple[str, str]  # its file, and its text
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")  # Thai, Lao, Japanese and Chinese


def searchable(text: str) -> str:
    """One spelling for each letter. In a script with no spaces, each character counts as a word."""
    return UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", text).replace("\xad", ""))


def new_index() -> sqlite3.Connection:
    index = sqlite3.connect(":memory:", check_same_thread=False)
    index.execute(
        "CREATE VIRTUAL TABLE passages USING fts5(file UNINDEXED, text UNINDEXED, words, tokenize=porter)"
    )
    return index


def add(index: sqlite3.Connection, file: str, text: str) -> int | None:
    """Store a passage, and return its row's number. The words of the file's name are searched too."""
    words = searchable(f"{file.rsplit('.', 1)[0]} {text}")
    return index.execute("INSERT INTO passages VALUES (?, ?, ?)", (file, text, words)).lastrowid


def any_word(query: str) -> str:
    """An FTS5 query for any of these words. In quotes, a word cannot be taken for a command."""
    words = dict.fromkeys(re.findall(r"[^\W_]+", searchable(query)))
    return " OR ".join(f'"{word}"' for word in words) or '""'


def best(index: sqlite3.Connection, query: str, results: int) -> list[Passage]:
    """The passages that match best. FTS5 makes its scores negative, so the best sorts first."""
    sql = "SELECT file, text FROM passages WHERE words MATCH ? ORDER BY bm25(passages), file, rowid LIMIT ?"
    return index.execute(sql, (any_word(query), results)).fetchall()
