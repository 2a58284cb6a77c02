"""Handing a base's network to an expert, and taking it back into the base's definition."""

import re
from collections.abc import Sequence

import tomlkit

from maintainer.cases import Cases, Feature
from maintainer.config import parse_toml
from maintainer.config.measure import Similarity
from maintainer.errors import InputError
from maintainer.similarity.bayes.bif import read_bif, write_bif
from maintainer.similarity.bayes.inference import Inference
from maintainer.similarity.bayes.network import learn
from maintainer.similarity.checking import check

_HEADER = re.compile(r"^\[similarity\].*\n", re.MULTILINE)


def export_network(settings: Similarity, cases: Cases) -> str:
    """Return as BIF the network in the settings or, if they hold none, the one the cases give."""
    if settings.network:
        return settings.network
    network = learn(cases)
    if not network.nodes:
        raise InputError("The base has no feature with several categories, so it has no network.")
    return write_bif(network)


def import_network(definition: str, bif: str, features: Sequence[Feature]) -> str:
    """Check a network, and return a definition's TOML with it as the measure. Comments stay."""
    bif = bif.removeprefix("\ufeff").replace("\r\n", "\n")
    Inference(read_bif(bif))  # refuses one that is too dense
    check(Similarity(measure="network", network=bif), features)
    given = parse_toml(definition, "The definition").get("similarity", {})
    if unread := given.keys() & {"numbers", "local"}:
        raise InputError(f"The network measure does not read similarity.{min(unread)}. Remove it.")
    # tomlkit would add new keys at the table's end, below the next table's comment.
    new = "".join(f'{key} = ""\n' for key in ("measure", "network") if key not in given)
    document = tomlkit.parse(_HEADER.sub(rf"\g<0>{new}", definition.removeprefix("\ufeff"), 1))
    section = document.setdefault("similarity", tomlkit.table())
    section["measure"], section["network"] = "network", tomlkit.string(bif, multiline=True)
    return tomlkit.dumps(document)
