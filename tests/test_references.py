from companion.cards import Card
from companion.references import open_library, teach_library
from companion.simulation.props import Pose
from companion.storage.catalogue import Binding, Catalogue
from recognition.identify import identify
from recognition.photos import to_jpeg
from tests.recognition.stills import blank, cartoon, ids, photo, with_marker


def test_the_library_follows_the_catalogue(database, data_folder):
    catalogue = Catalogue(database)
    scene = photo((cartoon(1), Pose((160, 200), 150)), (with_marker(blank(), 300), Pose((470, 200), 150)))
    for name in ("lion", "hare"):
        catalogue.save(Card(name, name, name))
    catalogue.add_view("lion", to_jpeg(cartoon(1)))
    catalogue.bind(Binding(300, "hare"))
    library = open_library(catalogue)
    assert ids(identify(scene, library)) == ["lion", "hare"]
    assert len(list((data_folder / "cache").iterdir())) == 1
    catalogue.forget("lion")
    teach_library(library, catalogue)
    assert ids(identify(scene, library)) == [None, "hare"]
    assert not list((data_folder / "cache").iterdir())
