"""Find the best system prompt, with a model as the judge. It needs httpx: pip install httpx

    python examples/judge.py prompts.tourney examples/prompts.toml --url URL --model NAME

URL is the whole address of an OpenAI-style chat endpoint, which usually ends in /v1/chat/completions. A key, if it
needs one, goes in JUDGE_API_KEY. Each round takes a new question. In a match both prompts answer it, and the judge is
asked twice, with the answers in either order. Run it again to go on, and add any new questions after the old ones.
"""

import argparse
import asyncio
import os
import re
import sys
import time
import tomllib
from collections import Counter
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx

import tourney

JUDGING = """{criterion} Give one sentence of reasons. Then, alone on the last line, write a number from 0 to 100:
100 if the first is clearly better, 0 if the second is, and 50 if they are level."""
BUSY = (429, 503)
MOST_WAITS = 8
FIRST_WAIT_SECONDS = 0.1
LONGEST_WAIT_SECONDS = 3600


class NoAnswerError(Exception):
    """The model has replied, and has been paid, but the reply is of no use."""


def seconds_asked(response):
    """Retry-After is a number of seconds or a date. None if there is no such header."""
    told = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return float(told)
    with suppress(ValueError):
        return parsedate_to_datetime(told).timestamp() - time.time()
    return None


def refusal(response):
    return f"The endpoint answered {response.status_code}: {' '.join(response.text.split())[:1000]}"


class Judge:
    def __init__(self, url, model, task):
        self.url, self.model, self.task = url, model, task
        self.questions = [*dict.fromkeys(task["questions"])]  # One that is listed twice is still one case.
        self.headers = {"Authorization": f"Bearer {key}"} if (key := os.environ.get("JUDGE_API_KEY")) else {}
        self.certificates = httpx.create_ssl_context()  # slow to load
        self.answers = {}  # so that both orders, and any retry, are about the same two answers
        self.tokens = Counter()  # by match: spent, and not yet reported

    async def post(self, request):
        """It waits for a busy endpoint itself, because a failed call counts against a certificate."""
        async with httpx.AsyncClient(timeout=120, headers=self.headers, verify=self.certificates) as client:
            response = await client.post(self.url, json=request)
            for waits in range(MOST_WAITS):
                if response.status_code not in BUSY:
                    break
                seconds = max(FIRST_WAIT_SECONDS * 2**waits, seconds_asked(response) or 0)
                if seconds > LONGEST_WAIT_SECONDS:
                    break
                if seconds >= 1:
                    print(f"Waiting {seconds:.0f} s. {refusal(response)}", file=sys.stderr)
                await asyncio.sleep(seconds)
                response = await client.post(self.url, json=request)
        return response

    async def chat(self, match, system, user):
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        seed = (match.seed + match.failed_calls) % 2**31  # The same seed would only bring the same useless reply.
        response = await self.post({"model": self.model, "messages": messages, "seed": seed})
        try:
            reply = response.raise_for_status().json()
            choice = reply["choices"][0]
        except (httpx.HTTPStatusError, ValueError, LookupError, TypeError):
            raise RuntimeError(refusal(response)) from None  # The run backs off and tries again.
        self.tokens[match.id] += (reply.get("usage") or {}).get("total_tokens", 0)
        text, reason = choice["message"].get("content"), choice.get("finish_reason")
        if text is None or (not text.strip() and reason != "stop"):
            raise NoAnswerError(f"no text (finish_reason: {reason})")
        return text.strip()

    async def compare(self, a, b, match):
        question = self.questions[match.case]
        answers = self.answers.setdefault(match.id, {})
        for name in (a, b):
            if name not in answers:
                answers[name] = await self.chat(match, self.task["prompts"][name], question)
        shown = f"Question: {question}\n\n<first>\n{answers[a]}\n</first>\n\n<second>\n{answers[b]}\n</second>"
        verdict = await self.chat(match, JUDGING.format(criterion=self.task["criterion"]), shown)
        mark = re.fullmatch(r"[\s*]*(100|\d\d?)[\s*.]*", verdict.rpartition("\n")[2])
        result = int(mark[1]) / 100 if mark else "no mark from the judge"
        return {"result": result, "note": f"{question} {a} first: {verdict}"}

    async def play(self, a, b, match):
        """An answer that is no result is a failed call, and its cost still counts."""
        try:
            answer = await self.compare(a, b, match)
        except NoAnswerError as error:
            answer = {"result": str(error)}
        return answer | {"cost": self.tokens.pop(match.id)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("event", type=Path, help="the event's file, which is created if need be")
    parser.add_argument("task", type=Path, help="a TOML file like prompts.toml")
    parser.add_argument("--url", required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--epsilon", type=float, default=0.05, help="accept a prompt that is this close to the best")
    parser.add_argument("--jobs", type=int, default=8)
    parser.add_argument("--max-tokens", type=int, default=200_000, help="for this run")
    given = parser.parse_args()
    task = tomllib.loads(given.task.read_text("utf-8"))
    if not given.event.exists():
        tourney.create(given.event, players=task["prompts"], paired=True, epsilon=given.epsilon).close()
    with tourney.open(given.event) as event:
        if {player.name for player in event.players()} != {*task["prompts"]}:
            sys.exit(f"{given.event} was made for other prompts than those in {given.task}. Name a new event.")
        if any(match.cost is not None and match.case is None for match in event.matches(all=True)):
            sys.exit(f"{given.event} does not say which questions it has used. Name a new event.")
        judge = Judge(given.url, given.model, task)
        report = event.run(judge.play, jobs=given.jobs, cases=len(judge.questions), max_cost=given.max_tokens)
        print(f"{report.recorded} matches, {report.cost or 0:,.0f} tokens, {report.failures} failed calls.")
        if report.stopped_by == "cases":
            print(f"Every question has been used. To go on, add new ones at the end of the list in {given.task}.")
        print(event.standings().summary)


if __name__ == "__main__":
    try:
        main()
    except tourney.TourneyError as refusal:
        sys.exit(str(refusal))
