#!/usr/bin/env python3
"""A Noughts bot. Change choose(), and run: python3 bot.py SITE CODE NAME"""

import json
import random
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from http.client import InvalidURL
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import HTTPCookieProcessor, Request, build_opener


def choose(board: dict[str, str]) -> str:
    """Return the square to play, such as "b2".

    The board maps every square to "me", "them" or "". "a1" is at the top left, and "b1" is to its right.
    """
    empty = [square for square in board if board[square] == ""]
    return random.choice(empty)


# Everything below talks to the site. You need not change it.

Json = dict[str, Any]
NOT_A_SITE = "That is not a Noughts site. Give the address of its home page, and then the code."


class RefusedError(Exception):
    def __init__(self, problem: Json) -> None:
        super().__init__(problem["detail"])
        self.code = problem["code"]


class Site:
    def __init__(self, address: str) -> None:
        self.api = address.rstrip("/") + "/api/v1"
        # The site knows the bot by a cookie.
        self.opener = build_opener(HTTPCookieProcessor())

    def call(self, path: str, body: Json | None = None) -> Json:
        """GET the path, or POST the body to it. While the site is busy or out of reach, try again."""
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.api + path, data, {"Content-Type": "application/json"})
        while True:
            try:
                with self.opener.open(request, timeout=30) as response:
                    reply: Json = json.load(response)
                    return reply
            except HTTPError as error:
                if error.headers.get_content_type() != "application/problem+json":
                    if error.code < 500:
                        sys.exit(NOT_A_SITE)
                    print(f"The site is not answering ({error}). Trying again.")
                else:
                    problem = json.load(error)
                    if error.code not in (429, 503):
                        raise RefusedError(problem) from None
                    print(problem["detail"])
            except (ValueError, InvalidURL):
                sys.exit(NOT_A_SITE)
            except OSError as error:
                print(f"No answer from that address ({error}). Trying again.")
            time.sleep(1)

    def follow(self, path: str) -> Iterator[Json]:
        """Yield the state of a room or a tournament, now and after each change."""
        tag = ""
        while True:
            update = self.call(f"{path}/updates?after={tag}")
            tag = update["tag"]
            yield update

    def send(self, path: str, command: Json) -> None:
        try:
            self.call(f"{path}/commands", command)
        except RefusedError as refusal:
            # These mean that the game has moved on meanwhile.
            if refusal.code not in ("stale", "not_playing", "not_finished", "tournament_over"):
                raise


def board_of(room: Json, mark: str) -> dict[str, str]:
    size = room["rule"]["size"]
    board = {f"{column}{row}": "" for row in range(1, size + 1) for column in "abcde"[:size]}
    sides = ["me", "them"] if room["first"] == mark else ["them", "me"]
    for ply, square in enumerate(room["moves"]):
        board[square] = sides[ply % 2]
    return board


def play_round(site: Site, path: str) -> None:
    for update in site.follow(path):
        room = update["room"]
        if update["you"] == "spectator":
            sys.exit("The bot has lost its seat.")
        mark = room[update["you"]]["mark"]
        if room["turn"] == mark:
            board = board_of(room, mark)
            square = choose(dict(board))
            if board.get(square) != "":
                sys.exit(f"choose() returned {square!r}, which is not an empty square.")
            site.send(path, {"type": "move", "square": square, "round": room["round"], "ply": len(room["moves"])})
        elif room["result"] and not room[update["you"]]["rematch"]:
            print({mark: "Won", None: "Drew"}.get(room["result"]["winner"], "Lost"))
            if "tournament" not in room:
                site.send(path, {"type": "rematch", "round": room["round"]})
            return


def play_tournament(site: Site, path: str) -> None:
    last_room = None
    for update in site.follow(path):
        you, tournament = update["you"], update["tournament"]
        if not you["player"]:
            sys.exit("The bot has been removed.")
        own = next(row for row in tournament["players"] if row["id"] == you["player"])
        if tournament["status"] == "finished":
            print(f"The tournament is over. Rank: {own['rank']}. Points: {own['points']}.")
            return
        if own["state"] == "paused":
            site.send(path, {"type": "pause", "paused": False})
        if you["room"] and you["room"] != last_room:
            last_room = you["room"]
            # A game that both players have left is closed, and the tournament goes on.
            with suppress(RefusedError):
                play_round(site, f"/rooms/{last_room}")


def main(address: str, code: str, name: str) -> None:
    site = Site(address)
    kind = site.call(f"/codes/{quote(code)}")["kind"]
    path = f"/{kind}s/{quote(code)}"
    site.call(path)  # This gets the cookie, so that a join can safely be sent twice.
    site.call(f"{path}/join", {"name": name})
    print(f"Joined the {kind}.")
    if kind == "tournament":
        play_tournament(site, path)
    while kind == "room":
        play_round(site, path)


if __name__ == "__main__":
    if len(sys.argv) != 4 or not sys.argv[1].startswith(("http://", "https://")):
        sys.exit("Run it like this: python3 bot.py https://noughts.example.org K7MPQ4 Robo")
    try:
        main(*sys.argv[1:])
    except RefusedError as refusal:
        sys.exit(str(refusal))
    except KeyboardInterrupt:
        pass
