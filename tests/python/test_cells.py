import anndata
import driftline
import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:Observation names", 'ignore:Took|Left out "n_genes')


@pytest.fixture(scope="module")
def cells():
    """Two types that stay far apart and drift upwards, in a shuffled order, with clashing names."""
    random = np.random.default_rng(1)
    day, side = random.integers(0, 3, 600), random.choice([-1, 1], 600)
    obs = pd.DataFrame(
        {
            "day": day,
            "type": pd.Categorical(np.where(side > 0, "right", "left")),
            "n_genes": random.integers(500, 900, 600),
        },
        index=[f"cell{i % 590}" for i in range(600)],
    )
    points = np.column_stack([8 * side, day]) + random.normal(0, 0.3, (600, 2))
    return anndata.AnnData(obs=obs, obsm={"X_pca": points.astype("f4"), "X_umap": -points})


@pytest.fixture(scope="module")
def model(cells):
    return driftline.fit(cells, time="day", embedding="X_pca", drift="affine", steps=200)


def test_fates_come_back_by_the_cells_names(cells, model):
    fates = model.fates(cells, label="type", times=2)
    assert fates.index.equals(cells.obs_names)
    assert fates["day"].tolist() == cells.obs["day"].tolist()
    assert (fates["type=right"].to_numpy() > 0.5).tolist() == (
        cells.obs["type"] == "right"
    ).tolist()


def test_the_embedding_alone_moves(cells, model):
    reading = model.info()["reading"]
    assert (reading["coordinates"], reading["covariates"]) == (["X_pca_1", "X_pca_2"], [])
    assert model.forecast(cells, times=2, until=0)["X_pca_2"].mean() == pytest.approx(2, abs=0.2)
    drift = model.drift(cells)
    assert drift.index.equals(cells.obs_names)
    assert drift["X_pca_2"].mean() == pytest.approx(1, abs=0.2)
    assert model.growth(cells)["growth"].abs().max() == 0


def test_an_embedding_is_not_guessed_among_several(cells):
    with pytest.raises(driftline.DriftlineError, match="X_pca, X_umap"):
        driftline.fit(cells, time="day")
    only = anndata.AnnData(obs=cells.obs, obsm={"X_umap": cells.obsm["X_umap"]})
    assert driftline.inspect(only)["coordinates"] == ["X_umap_1", "X_umap_2"]
