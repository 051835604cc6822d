"""Find the best system prompt, with a model as the judge. It needs httpx: pip install httpx

    python examples/judge.py prompts.tourney examples/prompts.toml --url URL --model NAME

URL is the whole address of an OpenAI-style chat endpoint, which usually ends in /v1/chat/completions. A key, if it
needs one, goes in JUDGE_API_KEY. Each match draws a question, has both prompts answer it, and asks the judge twice,
with the answers in either order. Run it again to go on.
"""

import argparse
import os
import random
import re
import sys
import tomllib
from collections import Counter
from pathlib import Path

import httpx

import tourney

JUDGING = """{criterion} Give one sentence of reasons. Then, alone on the last line, write a number from 0 to 100:
100 if the first is clearly better, 0 if the second is, and 50 if they are level."""


class Judge:
    def __init__(self, url, model, task):
        self.url, self.model, self.task = url, model, task
        self.headers = {"Authorization": f"Bearer {key}"} if (key := os.environ.get("JUDGE_API_KEY")) else {}
        self.certificates = httpx.create_ssl_context()  # slow to load
        self.answers = {}  # so that both orders, and any retry, are about the same two answers
        self.tokens = Counter()  # by match: spent, and not yet reported

    async def chat(self, match, system, user):
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        async with httpx.AsyncClient(timeout=120, headers=self.headers, verify=self.certificates) as client:
            response = await client.post(self.url, json={"model": self.model, "messages": messages, "seed": match.seed})
        reply = response.raise_for_status().json()  # The run backs off and tries again.
        self.tokens[match.id] += (reply.get("usage") or {}).get("total_tokens", 0)
        return (reply["choices"][0]["message"]["content"] or "").strip()

    async def play(self, a, b, match):
        question = random.Random(match.seed).choice(self.task["questions"])
        answers = self.answers.setdefault(match.id, {})
        for name in (a, b):
            if name not in answers:
                answers[name] = await self.chat(match, self.task["prompts"][name], question)
        shown = f"Question: {question}\n\n<first>\n{answers[a]}\n</first>\n\n<second>\n{answers[b]}\n</second>"
        verdict = await self.chat(match, JUDGING.format(criterion=self.task["criterion"]), shown)
        mark = re.fullmatch(r"[\s*]*(100|\d\d?)[\s*.]*", verdict.rpartition("\n")[2])
        # Without a mark the call has failed, but its cost still counts.
        result = int(mark[1]) / 100 if mark else "no mark from the judge"
        return {"result": result, "note": f"{question} {a} first: {verdict}", "cost": self.tokens.pop(match.id)}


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
        report = event.run(Judge(given.url, given.model, task).play, jobs=given.jobs, max_cost=given.max_tokens)
        print(f"{report.recorded} matches, {report.cost or 0:,.0f} tokens, {report.failures} failed calls.")
        print(event.standings().summary)


if __name__ == "__main__":
    try:
        main()
    except tourney.TourneyError as refusal:
        sys.exit(str(refusal))
