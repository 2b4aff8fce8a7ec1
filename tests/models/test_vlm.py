import json
import threading
import time
import traceback
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch
import transformers

from agents.shared_vlm import SharedVlm
from configs.models import ModelSettings, VlmSettings
from domain.errors import ModelError
from models.hub import model_folder
from models.local_vlm import LocalVlm
from models.pictures import as_pil
from models.vlm import MAX_SIDE_PX, load_vlm, yes_or_no

KEY = "sk-very-secret"
BUS, FIRE = "Is there a bus?", "Is there fire or smoke?"


def completion(content, top=None, **message):
    choice = {"message": {"content": content, **message}}
    if top:
        candidates = [{"token": token, "logprob": logprob} for token, logprob in top.items()]
        choice["logprobs"] = {"content": [{**candidates[0], "top_logprobs": candidates}]}
    return 200, json.dumps({"choices": [choice]})


def truthful(request):
    text = request["messages"][0]["content"][1]["text"]
    if text.startswith(BUS):
        return completion("Yes.", {"Yes": -0.1, " no": -3.1})
    if text.startswith(FIRE):
        return completion("No", {"No": -0.1, "Maybe": -5.1})
    return completion("<think>Hm.</think>\nPeople walk past a bus. It is sunny.")


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], request))
        if reply := self.server.reply(request):
            self.send_response(reply[0])
            for header in reply[2:]:
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                for part in [reply[1]] if isinstance(reply[1], str) else reply[1]:
                    self.wfile.write(part.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.reply, server.requests = truthful, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def client_of(server, **more):
    url = f"http://127.0.0.1:{server.server_port}/v1/"
    return load_vlm(ModelSettings(vlm=VlmSettings(model="llava", url=url, api_key=KEY, **more)))


@pytest.fixture
def remote(server):
    return client_of(server)


@pytest.fixture(scope="module")
def local():
    return load_vlm(ModelSettings())


@pytest.mark.parametrize("kind", ["local", "remote"])
def test_answers_each_question_and_describes_in_a_sentence(request, kind, street):
    answer = request.getfixturevalue(kind).ask(street, [BUS, FIRE])
    assert answer.log_odds[0] > 0 > answer.log_odds[1]
    assert "bus" in answer.caption
    assert ". " not in answer.caption


def test_another_family_gets_the_same_answer_from_a_shared_prefill_as_from_a_whole_one(tmp_path, street):
    tokenizer = transformers.AutoTokenizer.from_pretrained(model_folder(VlmSettings().model))
    small = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.LlavaConfig(
        vision_config=transformers.CLIPVisionConfig(image_size=224, patch_size=32, **small),
        text_config=transformers.LlamaConfig(vocab_size=len(tokenizer), initializer_range=0.3, **small),
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
    )
    torch.manual_seed(0)
    transformers.LlavaForConditionalGeneration(config).save_pretrained(tmp_path)
    transformers.LlavaProcessor(
        transformers.CLIPImageProcessor(),
        tokenizer,
        patch_size=32,
        num_additional_image_tokens=1,
        vision_feature_select_strategy="default",
        chat_template="USER: <image>\n{{ messages[0].content[1].text }} ASSISTANT:",
    ).save_pretrained(tmp_path)

    llava = LocalVlm(str(tmp_path), "cpu")
    llava._model.float()
    whole = llava._log_odds_of(llava._model(**llava._prompt(as_pil(street, MAX_SIDE_PX), yes_or_no(BUS))).logits[0, -1])
    assert llava.ask(street, [BUS]).log_odds[0] == pytest.approx(whole, abs=1e-3)
    assert llava.ask(255 - street, [BUS]).log_odds[0] != pytest.approx(whole, abs=1e-3)


def test_sends_the_key_and_a_jpeg_and_reads_the_probabilities(server, remote, street):
    assert remote.ask(street, [BUS, FIRE]).log_odds == pytest.approx((3, -5))
    path, authorization, request = server.requests[0]
    assert (path, authorization, request["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "llava")
    assert request["messages"][0]["content"][0]["image_url"]["url"].startswith("data:image/jpeg;base64,/9j/")


@pytest.mark.parametrize(("said", "log_odds"), [("**Yes**, there is.", 3), ("no", -3), ("Not sure.", None)])
def test_without_probabilities_the_word_counts(server, remote, street, said, log_odds):
    server.reply = lambda request: completion(said)
    assert remote.ask(street, [BUS]).log_odds == (log_odds,)


def test_a_server_that_refuses_logprobs_is_asked_without(server, remote, street):
    """F24."""
    server.reply = lambda request: (400, "unknown field") if "logprobs" in request else completion("Yes")
    assert remote.ask(street, [BUS]).log_odds == (3,)
    assert len(server.requests) == 5


@pytest.mark.parametrize(
    "reply",
    [
        (401, f"Incorrect API key: {KEY}"),
        (500, "out of memory"),
        (200, f'{{"error": "{KEY}"}}'),
        (200, "<html>Sign in</html>"),
        (200, '{"choices": []}'),
        completion(" "),
        completion("..."),
        completion(None, reasoning="The user wants a description."),
        completion("<think>The user wants"),
        completion('{"description": "A bu'),
        None,
    ],
)
def test_a_bad_reply_is_an_error_without_the_key(server, remote, street, reply):
    server.reply = lambda request: reply
    with pytest.raises(ModelError) as caught:
        remote.ask(street, [BUS])
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_a_server_that_hangs_is_an_error(server, street):
    released = threading.Event()
    server.reply = lambda request: released.wait() and None
    with pytest.raises(ModelError, match="did not answer within"):
        client_of(server, timeout_s=0.1).ask(street, [BUS])
    released.set()


def test_a_model_that_thinks_its_tokens_away_is_given_more(server, remote, street):
    """F20."""
    server.reply = lambda request: truthful(request) if request["max_tokens"] > 500 else completion("<think>Yes, I")
    assert remote.ask(street, [FIRE]).log_odds[0] < 0
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("said", "log_odds"),
    [('```json\n{"answer": true}\n```', 3), ('Yes, here it is: {"answer": "false"}', -3), ('{"a": "perhaps"}', None)],
)
def test_an_answer_is_taken_out_of_json(server, remote, street, said, log_odds):
    """F21."""
    server.reply = lambda request: completion(said)
    assert remote.ask(street, [BUS]).log_odds == (log_odds,)


def test_a_moment_of_being_busy_is_waited_out(server, remote, street):
    """F22."""
    server.reply = lambda request: truthful(request) if len(server.requests) > 1 else (503, "Loading.")
    assert remote.ask(street, []).caption == "People walk past a bus."


def test_a_spent_quota_stops_every_worker_until_its_time_is_up(server, broker, street):
    """F22."""
    server.reply = lambda request: (429, "Quota exceeded.", ("Retry-After", "2"))
    workers = [SharedVlm(broker, client_of(server)) for _ in range(3)]
    for worker in workers:
        with pytest.raises(ModelError, match="is busy"):
            worker.ask(street, [BUS])
    assert len(server.requests) == 1
    server.reply = truthful
    time.sleep(2)
    assert workers[2].ask(street, []).caption


def test_a_cold_server_is_waited_for_and_a_trickle_is_not(server, street):
    """F23."""
    remote = client_of(server, timeout_s=0.5)
    server.reply = lambda request: time.sleep(0.8) or truthful(request)
    assert remote.ask(street, []).caption
    server.reply = lambda request: (200, (time.sleep(0.1) or " " for _ in range(100)))
    with pytest.raises(ModelError, match=r"within 0\.5 s"):
        remote.ask(street, [])
