"""The lecture tree. It is plain data, so the window can show it before any lesson is imported."""

from dataclasses import dataclass

from engine.errors import InputError
from engine.text import _, listing


@dataclass(frozen=True)
class Lecture:
    id: str
    title: str
    lessons: dict[str, str]  # id and title


CLUSTERING = {
    "hierarchical": _("Hierarchical clustering"),
    "divisive": _("Divisive clustering"),
    "kmeans": _("k-means"),
    "elbow": _("Choosing k"),
}

LECTURES = (
    Lecture("2", _("Lec 2: Data"), {
        "explore": _("Explore the data"),
        "attributes": _("Attribute types"),
        "discretize": _("Discretisation"),
        "jaccard": _("Jaccard similarity"),
    }),
    Lecture("3", _("Lec 3: Frequentist analysis"), {
        "mle": _("Maximum likelihood"),
        "estimator-bias": _("Bias of estimators"),
    }),
    Lecture("4", _("Lec 4: Bayesian analysis"), {
        "bayes": _("Prior to posterior"),
    }),
    Lecture("5", _("Lec 5: Testing"), {
        "significance": _("Significance tests"),
        "power": _("Errors and power"),
        "bayes-test": _("Bayesian testing"),
        "lrt": _("Likelihood ratio test"),
        "multiple-testing": _("Multiple testing"),
    }),
    Lecture("6", _("Lec 6: Unsupervised learning"), {
        "distances": _("Distances"),
        **CLUSTERING,
        "kmedoids": _("k-medoids"),
        "complexity": _("Cost of clustering"),
    }),
    Lecture("7.1", _("Lec 7.1: Graph clustering"), {
        "sparsify": _("Sparsification"),
        "snn": _("Shared neighbours"),
        "dbscan": _("DBSCAN"),
    }),
    Lecture("7.2", _("Lec 7.2: Anomaly detection"), {
        "outliers-profile": _("Outliers by profile"),
        "outliers-knn": _("Outliers by distance"),
        "outliers-lof": _("Outliers by density"),
        "outliers-cluster": _("Outliers by clustering"),
    }),
    Lecture("7.3", _("Lec 7.3: SVD, PCA and text"), {
        "tfidf": _("TF-IDF search"),
        "pca": _("Principal components"),
        "svd": _("Singular values"),
        "lsa": _("Latent semantics (LSA)"),
        "nmf": _("Topics by NMF"),
        "plsa": _("Topics by pLSA"),
        "lda": _("Topics by LDA"),
    }),
    Lecture("8", _("Lec 8: Supervised learning"), {
        "bayes-classifier": _("Bayes classifier"),
        "naive-bayes": _("Naive Bayes"),
        "logistic": _("Logistic regression"),
    }),
    Lecture("9", _("Lec 9: Supervised learning II"), {
        "knn": _("Nearest neighbours"),
        "regression": _("Least squares"),
    }),
    Lecture("10", _("Lec 10: Decision trees"), {
        "impurity": _("Impurity and splits"),
        "tree": _("Decision tree"),
    }),
    Lecture("ml2", _("Machine learning II"), {
        "bias-variance": _("Bias and variance"),
        "regularization": _("Ridge and lasso"),
        "penalty-geometry": _("Penalty geometry"),
        "vc-dimension": _("VC dimension"),
        "svm": _("Support vector machine"),
        "cross-validation": _("Cross-validation"),
        "roc": _("ROC curve"),
        "heatmap": _("Clustered heatmap"),
        **{name: CLUSTERING[name] for name in ("hierarchical", "kmeans", "elbow")},
    }),
)  # fmt: skip

TITLES = {name: title for lecture in LECTURES for name, title in lecture.lessons.items()}


def require_lesson(name: str) -> None:
    if not isinstance(name, str) or name not in TITLES:
        names = listing(TITLES, most=len(TITLES))
        raise InputError(_("There is no lesson “{name}”. The lessons are {names}.", name=name, names=names))


def lecture_of(lesson: str) -> Lecture:
    """The first lecture that lists a lesson."""
    return next(lecture for lecture in LECTURES if lesson in lecture.lessons)
