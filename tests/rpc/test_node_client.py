import os
import shutil
import subprocess
import sysconfig

from support import ROOT, bundled, skip_outside_ci

import rulecore


def test_the_node_client_plays_the_same_whole_game_as_python():
    node = shutil.which("node")
    if node is None:
        skip_outside_ci("Node.js is not installed, so the Node client is not tested")
    command = shutil.which("rulecore", path=sysconfig.get_path("scripts")) or "rulecore"
    seed = 2**63 + 1
    done = subprocess.run(
        [node, ROOT / "docs/rpc-client.mjs", "danger-game", str(seed)],
        env={**os.environ, "RULECORE": command},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    game, bot = bundled("danger-game").new_game(2, seed=seed), rulecore.bot("random", seed=seed)
    while game.pending:
        game.choose(game.pending[0].seat, bot.pick(game, game.pending[0]))
    ending = f"{game.outcome.reason} Scores: {', '.join(map(str, game.outcome.scores))}"
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [*(entry["text"] for entry in game.log(None)), ending]
