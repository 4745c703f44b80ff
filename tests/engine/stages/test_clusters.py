import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from engine.algorithms.distances import EUCLIDEAN
from engine.data.table import Column, Table
from engine.stages import clusters, prepare

TABLE = Table(
    (
        Column.of_numbers("mass", [10, 12, np.nan, 50, 54, 200]),
        Column.of_strings("colour", ["red", "red", "blue", "blue", None, "red"]),
        Column.of_strings("kind", ["a", "a", "a", "b", None, "b"], "target"),
    )
)
FEATURES, POINTS = TABLE.columns[:2], prepare.points(TABLE.columns[:2], np.arange(6))


def reports(labels):
    clustering = clusters.Clustering.numbered(np.array(labels))
    return clustering, clusters.silhouette(POINTS, clustering, EUCLIDEAN)


def test_profiles_are_in_the_datas_units_and_noise_has_its_own_line():
    clustering, silhouette = reports([7, 7, 7, 3, 3, -1])
    sheet = clusters.profile_sheet(POINTS, FEATURES, clustering, silhouette)
    assert sheet.columns["Cluster"] == ["C1", "C2", "noise"]
    assert list(sheet.columns["mass"]) == [11, 52, 200]
    assert sheet.columns["colour"] == ["red (67%)", "blue (100%)", "red (100%)"]
    assert list(sheet.rows.of(2)) == [5]
    assert list(clustering.sizes) == [3, 2]
    assert silhouette.mean == pytest.approx(silhouette_score(POINTS.x[:5], [0, 0, 0, 1, 1]))


def test_agreement_leaves_out_rows_with_no_class():
    clustering, silhouette = reports([0, 0, 0, 1, 0, 1])
    facts = {
        fact.name: fact.value
        for fact in clusters.quality_facts(POINTS, TABLE["kind"], clustering, silhouette)
    }
    assert facts["ari"] == 1
    assert list(clusters.agreement_sheet(POINTS, TABLE["kind"], clustering).columns["kind = b"]) == [0, 2]


def test_nothing_but_noise_is_reported_without_a_silhouette():
    clustering, silhouette = reports([-1] * 6)
    assert clustering.count == 0 and np.isnan(silhouette.mean)
    assert clusters.silhouette_plot(POINTS, clustering, silhouette) is None
    assert clusters.cluster_rows(TABLE, POINTS, clustering)[0].text(0) == "noise"
