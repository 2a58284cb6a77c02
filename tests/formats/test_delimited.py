import gzip
import unicodedata

import pytest

from maintainer.errors import InputError
from maintainer.formats import read_file

CLEAN = """id,temp,crp,ward,dx
P1,39.5,80,Zürich,flu
P2,36.6,,Genève,ok
P3,38.25,12,Zürich,flu
P4,37,1200,Genève,ok
"""
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)

SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands spaces": GERMAN.replace("1200", "1\u202f200"),
    "quoted decimal commas": CLEAN.replace("39.5", '"39,5"').replace("36.6", '"36,6"'),
    "Excel's separator line": "sep=;\n" + GERMAN,
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "a title": "Ward 3, January\n\n" + CLEAN,
    "a spreadsheet's title": "Ward 3;;;;\r\nExported;2024-01-31;;;\r\n;;;;\r\n" + GERMAN,
    "comments": "# one\n# two, three\n" + CLEAN,
    "group names": "Case,Tests,,,\n" + CLEAN,
    "units": f"{HEADER}\n,°C,mg/l,,\n{BODY}",
    "totals": CLEAN + "Total,151.35,1292,,\n",
    "two files joined": CLEAN.replace("P3", f"{HEADER}\nP3"),
    "empty rows": CLEAN.replace("P2", "\n  \n,,,,\nP2") + ",,,,\n\n",
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},,\n" for line in CLEAN.split()),
    "a separator after each case": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": CLEAN.replace(",", ", ").replace("Zürich", '"Zürich"'),
    "no-break spaces": CLEAN.replace("flu", "flu\u00a0", 1),
    "a header in capitals": HEADER.upper() + "\n" + BODY,
    "categories in capitals": CLEAN.replace("Zürich,flu", "ZÜRICH,Flu", 1),
    "loose accents": CLEAN.replace("Zürich", unicodedata.normalize("NFD", "Zürich"), 1),
    "12.0": CLEAN.replace(",12,", ",12.0,"),
    "exponents": CLEAN.replace("1200", "1.2E+03"),
    "columns reversed": "".join(",".join(line.split(",")[::-1]) + "\n" for line in CLEAN.split()),
    "rows reversed": "\n".join([HEADER, *BODY.split()[::-1]]),
    "myCBR": CLEAN.replace(",", ";").replace(";;", ";_undefined_;"),
    **{mark: CLEAN.replace(",,", f",{mark},") for mark in ("?", "NA", "n/a", "NaN", "null", "-")},
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_gives_the_same_cases_however_it_was_saved(take, way):
    saved = SAVED[way]

    result = take(saved if isinstance(saved, bytes) else saved.encode())

    assert result.meaning == take(CLEAN.encode()).meaning


def test_a_gzipped_file_gives_the_same_cases(take):
    assert take(gzip.compress(CLEAN.encode()), "a.csv.GZ").meaning == take(CLEAN.encode()).meaning


def test_the_clean_file_has_the_values_that_it_shows(take):
    result = take(CLEAN.encode())

    assert result.values("temp") == [39.5, 36.6, 38.25, 37]
    assert result.values("crp") == [80, None, 12, 1200]
    assert result.cases.classes == ("flu", "ok")


@pytest.mark.parametrize("word", ["≥5 °C", "“x”", "µg/l 冰抗", "€5"])
def test_valid_utf8_is_never_taken_for_another_encoding(take, word):
    assert take(f"t,dx / 1,{word} / 2,b").cells["dx"] == [word, "b"]


def test_another_encoding_can_be_named(take):
    result = take("t,dx\n1,грипп\n2,ok\n".encode("cp1251"), reading={"encoding": "cp1251"})

    assert result.cases.classes == ("грипп", "ok")


def test_each_row_that_is_left_out_is_named(take):
    said = take("Ward 3 / t,crp,dx / °C,mg, / 1,5,a / 2,6,b / 3,7,a / Total,18,").said

    for line, reason in ((1, "a title"), (3, "units"), (7, "a summary")):
        assert f"line {line} (taken for {reason})" in said


@pytest.mark.parametrize(
    "text",
    [
        "5.1,3.5,setosa / 4.9,3.0,setosa / 7.0,3.2,versicolor",
        "5.1  3.5\tsetosa /  4.9 3.0 setosa / 7.0 3.2 versicolor ",
        "x,s,p / x,y,e / b,s,p",
        ",,3,,a / 1,2,3,4,b / 2,3,4,5,a",
    ],
)
def test_a_headerless_file_loses_no_case(take, text):
    result = take(text, "uci.data")

    assert len(result.cases) == 3
    assert "No header" in result.said


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2,3 / 5,6,7,0 / 6,7,9,1",
        "400,402,404,class / 0.1,0.2,0.3,a / 0.2,0.1,0.5,b",
        "fever,cough,dx / fever,cough,flu / none,none,ok",
    ],
)
def test_a_header_that_resembles_its_values_is_still_a_header(take, text):
    assert len(take(text).cases) == 2


def test_a_first_row_that_could_be_either_is_asked_about(take):
    text = "400,402,tissue / " + " / ".join(f"0.{i},1.{i},{'ab'[i % 2]}" for i in range(20))

    with pytest.raises(InputError, match="line 1 could be the header or a case"):
        take(text)
    assert len(take(text, reading={"header": True}).cases) == 20
    assert len(take(text, reading={"header": False}).cases) == 21


def test_all_faults_are_named_at_once_by_line_and_column(take):
    text = 'id,t,dx / 1,37,a /  / 2,38,"b\nc" / 3,high,a / 1,39,a / 5,40 / 6,41,a,x / ,36,b'

    with pytest.raises(InputError) as refusal:
        take(text)

    assert [line.split(".")[0].strip() for line in str(refusal.value).splitlines()[1:]] == [
        "line 6, column 't': 'high' is not a number",
        "line 7, column 'id': the id '1' is also in line 2",
        "line 8: expected 3 cells, found 2",
        "line 9: expected 3 cells, found 4",
        "line 10, column 'id': the id is missing",
    ]


def test_lines_are_counted_past_titles_and_empty_lines(take):
    with pytest.raises(InputError, match="line 7, column 't'"):
        take("Title /  / t,dx / 1,a /  / 2,b / x,a / 4,b")


def test_a_row_shifted_into_an_empty_column_is_refused(take):
    with pytest.raises(InputError, match="line 3: cell 4 has a value"):
        take("t,u,dx, / 1,2,a, / 3,5,4,b / 5,6,a,")


@pytest.mark.parametrize("tail", ["3,c / 4,d", '3,"c" / 4,d'])
def test_an_open_quote_does_not_swallow_the_rows_below(take, tail):
    rows = " / ".join(f"{i},a" for i in range(100))

    with pytest.raises(InputError, match="line 102, has a quote that is never closed"):
        take(f't,dx / {rows} / 2,"b / {tail}')


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"", "a.csv", "holds no cases"),
        (b"t,dx\n", "a.csv", "holds no cases"),
        (b"dx\na\nb\n", "a.csv", "no column to compare"),
        (b"t,t ,dx\n1,2,a\n", "a.csv", "more than one column named 't'"),
        (b"t,dx\n1,a\x00\n", "a.csv", "line 2, column 'dx', holds a NUL"),
        (b"\x89PNG\x00\x00\x00\x81", "a.csv", "is not text"),
        ("t,dx\n1,a\n".encode("utf-16-le"), "a.csv", "is not text"),
        (gzip.compress(CLEAN.encode())[:-20], "a.csv.gz", "Cannot read"),
        (b"t,dx", "a.xlsx", "as a workbook"),
        (b"t,dx", "a.parquet", "as Parquet"),
        (b'[{"t": 1,}]', "a.json", "not valid JSON at line 1"),
        (rb'{"\ud800": {"t": 1}}', "a.json", "half of a Unicode character"),
        (b"[" * 100_000, "a.json", "nested too deeply"),
        (b"t,dx", "a.arff", "expected @attribute"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_a_message(take, content, name, message):
    with pytest.raises(InputError, match=message):
        take(content, name)


def test_a_file_that_is_not_there_gets_a_message(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_file(tmp_path / "absent.csv")
