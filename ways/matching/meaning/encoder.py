"""Text to vectors, with the ONNX model."""

import hashlib
from collections.abc import Sequence

from ways.base import places
from ways.base.errors import WaysError
from ways.matching.meaning.arrays import Floats, environment, np, unit
from ways.matching.meaning.model import REPOSITORY, ModelFiles

WIDTH = 384
_START, _END = 101, 102

# The weights were fitted to one model. Another of the same width would load and then match at random,
# so the signs of a known text's first components are checked.
_PROBE = "guidance at the right moment"
_PROBE_SIGNS = "++-+++++--++-++++---+-+--++-+------+++++---+++--+----+++-++-----"


class Encoder:
    """Safe to share between threads."""

    def __init__(self, files: ModelFiles) -> None:
        with environment("ORT_DISABLE_TELEMETRY", "1"):
            import onnxruntime
            import tokenizers

            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = True  # or an idle daemon gives back the pages that each pass needs
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(
                str(files.network), options, providers=["CPUExecutionProvider"]
            )
            probe = unit(self.states(self.pieces(_PROBE)).mean(axis=0))
        except Exception as error:  # both libraries raise classes that derive straight from Exception
            raise _unusable(files, f"cannot be loaded ({type(error).__name__})") from None
        agreed = sum((value > 0) == (sign == "+") for value, sign in zip(probe, _PROBE_SIGNS, strict=False))
        if len(probe) != WIDTH or agreed < 0.8 * len(_PROBE_SIGNS):
            raise _unusable(files, f"is not {REPOSITORY}")
        self.fingerprint = hashlib.sha256(probe.tobytes()).digest()

    def pieces(self, text: str) -> list[int]:
        """The ids of a text's word pieces."""
        text = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(text, add_special_tokens=False, padding=None).ids)

    def states(self, pieces: Sequence[int]) -> Floats:
        """A vector for each piece, between those of the start and end marks. Their mean is the text's."""
        # Never batched: the quantised model scales by the whole batch, so a text's vector would vary.
        ids = np.array([[_START, *pieces, _END]], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Floats = self._session.run(None, feed)[0][0]
        return states


def _unusable(files: ModelFiles, what: str) -> WaysError:
    where = places.pretty(files.tokenizer.parent)
    return WaysError(f"the model in {where} {what}, so prompts are matched by words; {files.fix}")
