"""BIO files, LETOR files and tables with a query column."""

import io

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from ordinal_core import read_corpus, read_dataset
from ordinal_core.data.held_out import read_like_training
from ordinal_core.data.selection import Selection, prepare
from ordinal_core.data.table import letor
from ordinal_core.data.table.read import read_table
from ordinal_core.data.tagged import parse_corpus
from ordinal_core.errors import InputError

SENTENCES = (
    (("Größe", "B-size"), (",", "O"), ('"', "O"), ("#", "O"), (";", "I-size")),
    (("None", "O"), ("3.5", "B-n")),
)


def bio(line, blank="", end="\n"):
    return (blank + end).join("".join(line(word, tag) + end for word, tag in sentence) for sentence in SENTENCES)


def csv_line(mark):
    return lambda word, tag: (f'"{word.replace(chr(34), 2 * chr(34))}"' if word in (mark, '"') else word) + mark + tag


@pytest.mark.parametrize(
    "content",
    [
        bio("{}\t{}".format).encode(),
        bio("{}   {} ".format, " ", "\r\n").encode("utf-8-sig"),
        bio("{}\t{}".format, "\t").encode("utf-16"),
        bio("{} {}".format).encode("cp1252"),
        ("-DOCSTART- -X- O\n\n\n" + bio("{} NN {}".format)).encode(),
        ("# a remark\n" + bio(lambda word, tag: f"{word}\t{tag[0].lower()}{tag[1:].replace('-', '_')}")).encode(),
        ("token,tag\n" + bio(csv_line(","), ",")).encode(),
        bio(csv_line(";"), ";").encode(),
        bio(lambda word, tag: f'"{word.replace(chr(34), 2 * chr(34))}"\t"{tag}"', '""\t""').encode(),
        bio("\t{}\t\t{}\t".format).encode(),
    ],
)
def test_every_way_to_save_a_corpus_reads_the_same(content):
    corpus = parse_corpus(content)
    assert tuple(tuple(zip(*pair, strict=True)) for pair in zip(corpus.words, corpus.tags, strict=True)) == SENTENCES


def test_a_sentence_with_a_bad_line_is_left_out_and_named(tmp_path):
    (tmp_path / "terms.tsv").write_text("a\tO\n\nb\tB\nc\n\nd\tB\n")
    with pytest.warns(UserWarning, match="Left out 1 sentence: line 4, 'c'"):
        assert read_corpus(tmp_path / "terms.tsv").words == (("a",), ("d",))


def test_a_bad_first_line_is_no_heading():
    corpus = parse_corpus(b"The\nend\tO\n\na\tB\n\nb\tO\n")
    assert (corpus.words, "line 1, 'The'" in corpus.notices[0]) == ((("a",), ("b",)), True)


def test_a_corpus_may_begin_with_a_bracket():
    assert parse_corpus(b"[\tO\n[\tB\n").words == (("[", "["),)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no tagged sentence"),
        (b"x,y,rank\n1,2,low\n3,4,high\n", "is not a token and its tag"),
        (b"the DT\ndog NN\n", "line 1 ends in 'DT', which is not a BIO tag"),
        (b"\x89PNG\r\n" + bytes(50), "a picture.*token and its tag"),
        (b"PK\x03\x04" + bytes(50), "workbook"),
        pytest.param(b"a\tO\n\n" * 500_001, "limit of 1,000,000 lines", id="many lines"),
        pytest.param(b"a " * 10_000_000, "far too long", id="long line"),
        (b"a\tO\n" * 1001, "limit of 1,000 tokens"),
        (b"".join(b"a\tB-%d\n" % i for i in range(51)), "limit of 50"),
    ],
)
def test_what_is_no_corpus_is_refused_with_its_cause(content, words):
    with pytest.raises(InputError, match=words):
        parse_corpus(content)


@pytest.mark.parametrize("seed", range(5))
def test_a_letor_file_reads_back_as_scikit_learn_wrote_it(seed, tmp_path):
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(40, 6)).round(3) * (rng.uniform(size=(40, 6)) < 0.6)
    X[0], y, qid = X[0] * (seed % 2), np.arange(40) % 3, rng.randint(5, size=40) + 10**17
    written = io.BytesIO()
    dump_svmlight_file(X, y, written, zero_based=bool(seed % 2), query_id=qid, comment="a remark")
    (tmp_path / "file.txt").write_bytes(written.getvalue().replace(b"\n", b" #docid = 1 99:2\r\n"))
    data = read_dataset(tmp_path / "file.txt", query="query")
    assert data.features == pytest.approx(X, abs=1e-15)
    assert (data.ranks.tolist(), [data.query_names[q] for q in data.queries]) == (y.tolist(), [f"qid:{q}" for q in qid])


def test_a_sparse_letor_file_is_refused_before_its_zeros_are_written_out(monkeypatch):
    monkeypatch.setattr(letor, "gather", None)
    with pytest.raises(InputError, match="200 MB when unpacked"):
        read_table(b"".join(b"1 qid:1 %d:1\n" % (i % 990) for i in range(110_000)))


def test_bad_letor_lines_are_listed():
    table = read_table(b"2 qid:a 1:1 2:3\n0 qid:a 1:0\n1 1:5 2:5\n1 qid:a 1:x\n1 qid:a 7\n1 qid:b 2:1\n0 qid:b 1:4\n")
    prepared = prepare(table, Selection(query="query"))
    assert [line for line, _ in prepared.rows.dropped()] == [3, 4, 5]
    assert prepared.dataset.features.tolist() == [[1, 3], [0, 0], [0, 1], [4, 0]]


def test_a_query_column_is_no_feature_and_its_rows_need_not_be_adjacent():
    rows = "qid,x,grade\n90000000000000001,1,0\n90000000000000002,5,1\n,3,1\n90000000000000001,2,1\n"
    prepared = prepare(read_table(rows.encode()), Selection(query="qid"))
    assert (prepared.dataset.feature_names, prepared.dataset.queries.tolist()) == (("x",), [0, 1, 0])
    assert list(prepared.rows.dropped()) == [(4, "its query, 'qid', is empty")]


def test_a_test_file_gets_the_training_files_columns_and_grades():
    prepared = prepare(read_table(b"2 qid:1 1:1 2:3\n0 qid:1 1:0\n1 qid:1 1:5 2:1\n"), Selection(query="query"))
    data, rows = read_like_training(read_table(b"2 qid:7 2:4\n3 qid:7 2:1\n0 qid:8 2:2 9:1\n"), prepared)
    assert (data.features.tolist(), data.queries.tolist()) == ([[0, 4], [0, 1], [0, 2]], [0, 0, 1])
    assert (data.ranks.tolist(), data.rank_names, rows.n_dropped) == ([2, 3, 0], ("0", "1", "2", "3"), 0)
