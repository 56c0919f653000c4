"""Secrets are masked, and nothing else is. The fakes are put together here so that no scanner takes them for live."""

import base64
import random
import subprocess
import sys

import pytest
from running import ROOT

from pu.text.masking import mask


def noise(length):
    return ("q7Zr2Kx9Wm4Tb" * 20)[:length]


JWT = ".".join(["ey" + "J" + noise(20), "ey" + "J" + noise(30), noise(43)])
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
SHA, UUID = "9fceb02d0ae598e95dc970b74767f19372d61af8", "123e4567-e89b-12d3-a456-426614174000"
KEYS = [
    *(prefix + "-" + noise(48) for prefix in ("sk", "sk-proj", "sk-ant-api03", "glpat", "xoxb-1234567890", "GOCSPX")),
    *(prefix + "_" + noise(36) for prefix in ("ghp", "gho", "github_pat", "npm", "hf", "sk_live", "rk_test", "whsec")),
    "AK" + "IA" + noise(16).upper(),
    "AI" + "za" + noise(35),
    "pypi-" + "AgEIcHlwaS5vcmc" + noise(60),
]
SECRETS = [
    *(("try {} please.", key, "api key") for key in KEYS),
    ("用这个{}试试", KEYS[0], "api key"),
    ("OPENAI_API_KEY={}", KEYS[1], "api key"),
    ('{{"api_key": "{}", "n": 1}}', noise(24), "api key"),
    ("API_KEY={}", UUID, "api key"),
    ("my api key is {}.", noise(24), "api key"),
    ("aws_secret_access_key = {}", noise(20) + "/" + noise(19), "api key"),
    ("client_secret: {}", noise(24), "secret"),
    ("GET /feed?token={}&page=2", noise(24), "token"),
    ("/feed?token=none&api_key={}", noise(24), "api key"),
    ("AWS_SESSION_TOKEN={} next", noise(200) * 4, "token"),
    ("cli --token {} --verbose", noise(12), "token"),
    ("cookie {}; path=/", JWT, "token"),
    ("Authorization: Bearer {}", noise(30), "token"),
    ("https://hooks.slack.com/services/{}", "T0123ABCD/B0123ABCD/" + noise(24), "token"),
    ("Authorization: Basic {}", base64.b64encode(b"mei:open sesame").decode(), "password"),
    ("postgres://mei:{}@db.invalid:5432/app", "swordfish", "password"),
    ("redis://:{}@db.invalid", "p@ss1", "password"),
    ("DB_PASSWORD={}\nDB_PORT=5432", "swordfish", "password"),
    ("Server=db;Password={};Pooling=true", "swordfish", "password"),
    ('connect(password="{}")', "swordfish", "password"),
    ("connect(password={})", "hunter2", "password"),
    ('{{\\"password\\": \\"{}\\"}}', "hunter2", "password"),
    ("mysql -u root --password {} app", "swordfish", "password"),
    ("login --password={}", "swordfish", "password"),
    ("my password is {}", "hunter2", "password"),
    ("My password is {}, don't laugh.", "Tr0ub4dor&3", "password"),
    ("the password for the guest wifi is {}.", "p@ssword", "password"),
    ("I changed my password to {} today", "hunter22", "password"),
    ("the password is: {}", "hunter2", "password"),
    ('my passphrase is "{}"', "correct horse battery staple", "password"),
    ("wifi 密码是 {}", "abc12345", "password"),
    ("密码：{}，别告诉别人", "88886666", "password"),
    ("门锁密码{}记一下", "482193", "password"),
    ("my password is {}", "sunshine", "password"),
    ("The wifi password is {} and the door is open.", "Swordfish", "password"),
    ("I changed my password to {}.", "letmein", "password"),
    ("password: {}", "hunter", "password"),
    ("username: mei\npassword: {}\nport: 22", "marmalade", "password"),
    ("密码是 {}", "woaini", "password"),
    ("密码改成{}，别忘了", "zhangsan", "password"),
    ("PIN: {}", "4821", "pin"),
    ("my pin is {}.", "0000", "pin"),
    ("here:\n{}\nthanks", f"{BEGIN}\n{noise(64)}\n{noise(64)}\nAb==\n{END}", "private key"),
    ('"private_key": "{}\\n"', f"{BEGIN}\\n{noise(64)}\\n{END}", "private key"),
    ("{}\nand then it was cut off", f"{BEGIN}\r\n{noise(64)}", "private key"),
]
INNOCENT = [
    *("the password is too weak", "the secret is patience", "token of love", "密码忘了", "密码是什么", "密码是8位的"),
    *("My password is wrong again!", "the password is case-sensitive", "Password: required", "密码为6-16位"),
    *("the password is 12 characters long", "the password is SHA-256 hashed", "the password was 2024's worst"),
    *("I reset my password 3 times", "use the --password flag", 'it says the password is "incorrect"'),
    *("password = getpass()", "password = args.password", "password=password", "password: str", "password2 = x"),
    *('password = os.environ["DB_PASSWORD"]', "password = form.password1", "if password == other1:", "PWD=/home/mei2"),
    *("PASSWORD=$DB_PASSWORD", "PASSWORD=${PW1}", "PASSWORD=<your password>", "PASSWORD=********", "PASSWORD="),
    *('"password": "Enter your password"', 'input("Password: ")', 'getpass("Password:") or input("Name:")'),
    *('"api_key": "YOUR_API_KEY"', "api_key = load_key_v2", "max_tokens=100000000", 'token = "IDENTIFIER"'),
    *("secret_name: prod-db-2", "token = tokens[0]", "sk-" + "x" * 40, "sk-learn-compatible-estimators-list"),
    *(f"commit {SHA}", f"the key is {UUID}", f"the token is {UUID}", f"fixed the token {SHA}", f"password in {SHA}"),
    *("https://host.invalid:8080/a@b", "git@host.invalid:mei/pu.git", "postgres://user:password@localhost/db"),
    *("the bearer of bad news", "Bearer authentication-scheme", "basic understanding", "Basic Training"),
    *("pin 2024 to the top", "PIN code: 560001", "spin: 1200", "pin = 13", "ASIA is large", "passport: E1234567"),
    *("Secret: 30minutes of walking a day", "My secret is 10000steps", "密码学2024年会", "密码2023年改过"),
    *("my password is weak", "the password is wrong", "my password is garbage.", "my password is dragon themed"),
    *("give the password to admin", "reset your password to continue", "Forgot password: help", "password = admin"),
    *("username: varchar\npassword: varchar", "user: found\npassword: rejected", "pwd: root", "password: admin.secret"),
    *("密码是 bcrypt", "密码是 argon 加密的", "密码是 admin 的", "密码是 hashed，不是明文", "密码改成 optional"),
    f"It starts with {BEGIN} and ends with {END}.",
]


@pytest.mark.parametrize(("frame", "secret", "kind"), SECRETS, ids=range(len(SECRETS)))
def test_a_secret_is_masked_and_the_words_around_it_stay(frame, secret, kind):
    masked = mask(frame.format(secret))
    assert masked == frame.format(f"[masked: {kind}]")
    assert mask(masked) is masked


@pytest.mark.parametrize("text", INNOCENT)
def test_words_code_and_placeholders_come_back_as_the_same_object(text):
    assert mask(text) is text


def test_any_jumble_is_masked_once_and_for_all():
    chance = random.Random(6)
    parts = [frame.format(secret) for frame, secret, _ in SECRETS] + INNOCENT + list("\n \"'=:İ\ud800")
    for _ in range(1000):
        cuts = [part[chance.randrange(len(part)) * chance.randrange(2) :] for part in chance.choices(parts, k=4)]
        masked = mask("".join(cuts))
        assert mask(masked) is masked


@pytest.mark.parametrize("unit", ["sk-", "eyJ", "://a:", "password ", "password for ", 'token="', "a1", BEGIN, "Aa"])
def test_a_long_run_of_near_misses_is_got_through(unit):
    for lead in ("", "Bearer ", "token=", "sk-"):
        assert mask(lead + unit * 5000 + "\n\nPIN: 4821").endswith("\n\nPIN: [masked: pin]")


def test_an_ordinary_message_compiles_nothing():
    code = "from pu.text import masking as m; m.mask('Dinner at eight?'); print(m._compiled.cache_info().currsize)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"0"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        *((f"use \x1b[1;32m{key}\x1b[0m now", "use \x1b[1;32m[masked: api key]\x1b[0m now") for key in KEYS[:8:6]),
        (f"\x1b[31m\x1b[Ksk-\x1b[m\x1b[K{noise(48)}", "\x1b[31m\x1b[K[masked: api key]"),
        ("password=\x1b[1mhunter2Xy9\x1b[0m ok", "password=\x1b[1m[masked: password]\x1b[0m ok"),
        (f"\x1b[36mAPI_KEY\x1b[0m={noise(20)}", "\x1b[36mAPI_KEY\x1b[0m=[masked: api key]"),
        ("password: \x1b[31mrequired\x1b[0m", "password: \x1b[31mrequired\x1b[0m"),
    ],
)
def test_colour_codes_hide_no_secret(text, masked):
    assert (mask(text), mask(masked)) == (masked, masked)


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u2009", "\u3000", "\u200b", " \u200e", "\xa0 ", "\xa0\x1b[0m"])
@pytest.mark.parametrize(
    ("sentence", "secret", "kind"),
    [
        ("so my password is {} now", "hunter2x", "password"),
        ("Password : {}", "Tr0ub4dor", "password"),
        ("密码 {} 别说", "abc12345", "password"),
        ("the PIN is {}", "4821", "pin"),
        ("my api key is {} ok", noise(24), "api key"),
        ("Authorization: Bearer {}", noise(24), "token"),
    ],
)
def test_any_kind_of_space_may_stand_by_a_secret_and_is_kept(space, sentence, secret, kind):
    spaced = sentence.replace(" ", space)
    assert mask(spaced.format(secret)) == spaced.format(f"[masked: {kind}]")


def test_an_unusual_space_makes_no_secret_of_a_word():
    text = "my\xa0password\xa0is\xa0too\xa0short"
    assert mask(text) is text
