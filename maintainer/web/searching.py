"""A search of a plan, as both the pages and the API take it from an address."""

from typing import Annotated, Literal

from fastapi import Depends, Query

from maintainer.workflow.review.searching import Search

LONGEST_TEXT = 1000


async def _search(
    search: Annotated[
        str, Query(max_length=LONGEST_TEXT, description="Part of an id, a value or a reason.")
    ] = "",
    where: Annotated[
        str, Query(max_length=LONGEST_TEXT, description="A condition, such as `age below 18`.")
    ] = "",
    label: Annotated[str, Query(alias="class")] = "",
    role: Literal["", "pivot", "support", "auxiliary", "vanished"] = "",
    action: Literal["", "remove", "restore"] = "",
) -> Search:
    return Search(search.strip(), where.strip(), label, role, action)


Searching = Annotated[Search, Depends(_search)]
