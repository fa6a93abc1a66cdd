"""The recipe's command line. See README.md."""

import gc
import json
import logging
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

import torch

from .calibration import COMPLETE, update_calibration
from .checkpoint import keep_checkpoint, open_trainer
from .held_out import held_out_texts
from .judge import judge, revision_of
from .pack import SAMPLES, pack, unpack
from .pretrained import vocabulary_in
from .report import report
from .stages import STAGES
from .words import Vocabulary


def train(options: Namespace) -> None:
    deadline = time.monotonic() + 60 * options.minutes
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    if options.threads:
        torch.set_num_threads(options.threads)
    if options.data and not (options.work / SAMPLES).exists():
        pack(options.data, options.work)
    # The samples are millions of objects, which the collector would walk again and again.
    gc.disable()
    samples = unpack(options.work)
    gc.freeze()
    gc.enable()
    trainer, vocabulary = open_trainer(options.work, options.afresh), Vocabulary(vocabulary_in(options.work))
    if not all(trainer.train(name, stage, samples, vocabulary, deadline) for name, stage in STAGES.items()):
        logging.info("Time is up. Run the same command to go on.")
    if options.export:
        export_model(options)


def keep(options: Namespace) -> None:
    keep_checkpoint(open_trainer(options.work))


def export_model(options: Namespace) -> None:
    # A machine that only trains need not have ONNX.
    from .export import export

    export(open_trainer(options.work).reader, vocabulary_in(options.work), options.work / "export")


def pages(options: Namespace) -> None:
    for number, text in enumerate(held_out_texts(options.data, options.fire)):
        if text.corpus in COMPLETE or not options.complete:
            print(json.dumps(revision_of(number, text)))


def score(options: Namespace) -> None:
    with options.facts.open(encoding="utf-8") as file:
        facts = [json.loads(line) for line in file]
    print(*report(judge(held_out_texts(options.data, options.fire), facts)), sep="\n")


def calibrate(options: Namespace) -> None:
    with options.facts.open(encoding="utf-8") as file:
        claims = [json.loads(line) for line in file]
    update_calibration(judge(held_out_texts(options.data, False), claims))


def main() -> None:
    parser = ArgumentParser(prog="python -m recipe", description="Trains, exports and scores the encoder.")
    commands = parser.add_subparsers(required=True)
    summaries = {
        train: ("train", "pack the corpora if need be, train every stage that is left, and export"),
        export_model: ("export", "write the newest checkpoint to WORK/export"),
        keep: ("keep", "record what the starter's graphs lack of the work folder's checkpoint"),
        pages: ("pages", "print the held-out texts as revisions"),
        calibrate: ("calibrate", "fit calibration.json to the claims that claims.ts found in those"),
        score: ("score", "score the facts that were extracted from those"),
    }
    for action, (name, summary) in summaries.items():
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=action)
        if action in (pages, score, calibrate):
            command.add_argument("data", type=Path, help="the folder of the corpora")
            command.add_argument("--fire", action="store_true", help="take FIRE's test lines instead")
        else:
            command.add_argument(
                "work", type=Path, help="a folder for the packed corpora, the checkpoint and the model"
            )
        if action is pages:
            command.add_argument(
                "--complete", action="store_true", help="take only those that mark every fact"
            )
        if action in (score, calibrate):
            command.add_argument("facts", type=Path)
        if action is train:
            command.add_argument(
                "--data", type=Path, help="the folder of the corpora, unless they are packed already"
            )
            command.add_argument("--minutes", type=float, default=float("inf"), help="stop after this long")
            command.add_argument("--threads", type=int)
            command.add_argument("--no-export", dest="export", action="store_false")
            command.add_argument(
                "--afresh", action="store_true", help="start from MiniLM, not from the packaged starter"
            )
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    main()
