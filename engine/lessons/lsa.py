"""Latent semantic analysis: search by concepts instead of by keywords."""

from typing import Annotated

import numpy as np

from engine.algorithms.decomposition.svd import Singular
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer
from engine.stages.columns import NO_TARGET
from engine.stages.concepts import CONCEPTS, RightAnswers, concept_facts
from engine.stages.documents import MOST_READ, Corpus, largest, reading_sheet, word_list
from engine.stages.prepare import number_column
from engine.stages.search import Query, document_in_focus, hits, ranking_plot
from engine.text import _, listing
from engine.views import Axis, Groups, Labels, Plot, Points, Segments, Sheet, Worked, tex
from engine.views.marks import Values
from engine.views.ranked import Ranked, members_of, ranked_lists
from engine.views.spectrum import spectrum_plot

MAP_WORDS, LISTED_CONCEPTS, LISTED_WORDS = 40, 4, 7

MapFrom = Annotated[
    int,
    Integer(
        _("Map from concept"),
        _("The map shows this concept and the next. The first mostly measures how typical a document is."),
        low=1,
        high=10,
        maximum=300,
        advanced=True,
    ),
]


def rankings(
    corpus: Corpus,
    classes: Groups | None,
    asked: Query,
    keyword_scores: Floats,
    concept_scores: Floats,
    right_answers: RightAnswers | None,
) -> Plot:
    both: dict[str, Floats] = {_("By keywords"): keyword_scores, _("By concepts"): concept_scores}
    lists = {heading: (hits(scores), scores) for heading, scores in both.items()}
    return ranking_plot(corpus, classes, asked, lists, right_answers.sentence if right_answers else "")


def concept_map(
    corpus: Corpus, classes: Groups | None, concepts: Singular, asked: Query, *, map_from: MapFrom = 2
) -> Plot | None:
    if len(concepts.values) < 2:
        return None
    first = min(map_from, len(concepts.values) - 1)
    pair = slice(first - 1, first + 1)
    documents, terms = concepts.scores[:, pair], (concepts.right * concepts.values)[:, pair]
    words = largest(np.hypot(*terms.T) + 1e9 * (asked.vector > 0), MAP_WORDS)
    # Only directions matter to a cosine, so words and the query are stretched to the documents' reach.
    reach = np.hypot(*documents.T).max()
    (x, y), tip = terms[words].T * reach / np.hypot(*terms.T).max(), asked.vector @ concepts.right[:, pair]
    tip = tip[:, None] * reach / max(np.hypot(*tip), 1e-4)
    names, rows = [corpus.words[word] for word in words], members_of([*map(corpus.rows_with, words)])
    return Plot(
        _("Map of words and documents"),
        Axis(_("Concept {number}", number=first)),
        Axis(_("Concept {number}", number=first + 1)),
        [
            Points(x, y, colour="muted", shape="plus", size=4, rows=rows, details={_("Word"): names}),
            Points(documents[:, 0], documents[:, 1], colour=classes or "accent", rows=corpus.rows),
            Segments([0.0], [0.0], tip[0], tip[1], colour="ink", arrows=True, legend=_("query")),
            Labels(x, y, names, anchor="around", scale=0.9, rows=rows),
        ],
    )


def concept_list(corpus: Corpus, concepts: Singular, index: int) -> Ranked:
    strongest = corpus.rows[hits(concepts.left[:, index], 10)]
    heading = _("Concept {number}", number=index + 1)
    return word_list(corpus, heading, concepts.right[:, index], LISTED_WORDS, strongest)


def concept_words(corpus: Corpus, concepts: Singular) -> Plot:
    k = len(concepts.values)
    lists = [concept_list(corpus, concepts, index) for index in range(min(k, LISTED_CONCEPTS))]
    caption = _("The first {shown} of {count}", shown=len(lists), count=k) if len(lists) < k else ""
    return ranked_lists(_("Concepts and their words"), lists, LISTED_WORDS, "muted", caption=caption)


def strengths(decomposition: Singular, concepts: Singular) -> Plot:
    values, k = decomposition.values, len(concepts.values)
    return spectrum_plot(_("Singular values"), _("Concept"), _("Singular value"), values, k)


def texts(corpus: Corpus, keyword_scores: Floats, concept_scores: Floats, selection: Ints) -> Sheet:
    scores: dict[str, Floats] = {_("By keywords"): keyword_scores, _("By concepts"): concept_scores}
    caption = _("The best matches. Click a document or word to read it.")
    return reading_sheet(corpus, selection, hits(concept_scores, MOST_READ), concept_scores, scores, caption)


def concept_sheet(corpus: Corpus, concepts: Singular) -> Sheet:
    lists = [concept_list(corpus, concepts, index) for index in range(len(concepts.values))]
    columns: dict[str, Values] = {
        _("Concept"): np.arange(1, len(lists) + 1),
        _("Singular value"): concepts.values,
        _("Top words"): [listing(each.texts, LISTED_WORDS) for each in lists],
    }
    return Sheet(columns, rows=members_of([each.heading_rows for each in lists]))


def working(
    corpus: Corpus, concepts: Singular, asked: Query, concept_scores: Floats, selection: Ints
) -> list[Worked]:
    document, k = document_in_focus(corpus, selection, concept_scores), len(concepts.values)
    q, a = asked.vector @ concepts.right, concepts.left[document] * concepts.values
    dot, q_length, a_length = (tex(round(value, 6), 3) for value in (q @ a, *np.linalg.norm([q, a], axis=1)))
    head = ", ".join([*(tex(round(value, 3), 2) for value in q[:3]), *[r"\ldots"] * (k > 3)])
    return [
        Worked(
            _("Words by documents, through k concepts"),
            r"A \approx U_k S_k V_k^T",
            rf"({len(corpus.words)} \times {k})({k} \times {k})({k} \times {len(corpus)})",
        ),
        Worked(_("The query as concepts"), r"\hat{q} = U_k^T q", rf"({head})"),
        Worked(
            _("The cosine of the query and row {row}", row=int(corpus.rows[document]) + 1),
            r"\frac{\hat{q} \cdot \hat{a}}{|\hat{q}| \, |\hat{a}|}, \quad \hat{a} = U_k^T A_i",
            rf"\frac{{{dot}}}{{{q_length} \cdot {a_length}}} = {tex(concept_scores[document], 3)}",
        ),
    ]


def per_row(
    table: Table, corpus: Corpus, concepts: Singular, keyword_scores: Floats, concept_scores: Floats
) -> list[Column]:
    results = {"score": concept_scores, "keyword score": keyword_scores}
    results |= {f"concept {index + 1}": scores for index, scores in enumerate(concepts.scores.T)}
    return [number_column(name, values, corpus.rows, len(table)) for name, values in results.items()]


LESSON = Lesson(
    "lsa",
    stages=CONCEPTS,
    plots={
        _("Rankings"): rankings,
        _("Word map"): concept_map,
        _("Concepts"): concept_words,
        _("Singular values"): strengths,
    },
    facts=[concept_facts],
    working=working,
    sheets={_("Texts"): texts, _("Concepts"): concept_sheet},
    rows=per_row,
    example=Source("short-texts"),
    example_settings={"query": "MRI", "k": 4},
    main=("query", "k"),
    presets=[
        Preset(
            "synonym",
            _("The synonym is found"),
            _("Documents that only say “car” score 0 for “automobile” by keywords, and near 1 by concepts."),
            {"query": "automobile"},
            plots=(_("Rankings"),),
        ),
        Preset(
            "too-few",
            _("Too few concepts"),
            _("Two concepts cannot hold four topics: coal and data now pass for cars."),
            {"query": "automobile", "k": 2},
            plots=(_("Rankings"), _("Word map")),
        ),
        Preset(
            "too-many",
            _("Too many concepts"),
            _("With every concept kept nothing is merged, and only the keyword matches are left."),
            {"query": "automobile", "k": 48},
            plots=(_("Rankings"), _("Singular values")),
        ),
        Preset(
            "short-query",
            _("A short query gains little"),
            _("“mining” alone gives no context. We meant data, but the concepts lean to coal."),
            {"query": "mining", "sought": "data"},
            plots=(_("Rankings"), _("Word map")),
        ),
        Preset(
            "long-query",
            _("A longer query gains more"),
            _("More words settle the meaning: concepts drop the coal mines and find every text on data."),
            {"query": "mining rules to predict fraud", "sought": "data"},
            plots=(_("Rankings"), _("Word map")),
        ),
        Preset(
            "chinese",
            _("Chinese: the synonym is found"),
            _("计算机 and 电脑 both mean computer. Keywords find one of them, concepts both."),
            {"query": "计算机", "k": 4},
            Source("short-texts-zh"),
            plots=(_("Rankings"),),
        ),
        Preset(
            "speeches",
            _("Search real speeches"),
            _("Concepts find paragraphs on schools that never say “teachers”."),
            {"query": "teachers", "k": 30, "target": NO_TARGET},
            Source("state-of-the-union"),
            plots=(_("Rankings"),),
        ),
    ],
)
