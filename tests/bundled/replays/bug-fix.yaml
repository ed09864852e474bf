# A Python shop charges a discount twice. `fits` names the ways that would be to the point; model-labelled.
history:
  - "feat(cart): add discount codes"
  - "fix(tax): round per line"
  - "chore: update the lock file"
files:
  pyproject.toml: "[project]\nname = \"shop\"\nversion = \"0.9.0\"\n[tool.pytest.ini_options]\n"
  uv.lock: ""
  .gitignore: ".env\n"
  .github/pull_request_template.md: "## Why\n## Checked\n"
  shop/cart.py: "def total(lines): ...\n"
  shop/discounts.py: "def apply(cart): ...\n"
  shop/checkout.py: "def pay(cart): ...\n"
  tests/test_cart.py: ""
  tests/conftest.py: ""
needed: [debugging, testing, commits, github, pull-request]
steps:
  - prompt: Customers say the total is wrong when they use a discount code and then change the quantity. It was fine last week. Can you find out why?
    fits: debugging
  - bash: ls
  - bash: git log --oneline -10
  - bash: grep -rn discount shop/
  - read: shop/cart.py
  - read: shop/discounts.py
  - read: shop/checkout.py
  - read: tests/test_cart.py
  - bash: uv run pytest tests/test_cart.py -q
    output: 14 passed in 0.31s
  - bash: uv run python -c "from shop.cart import total; print(total([]))"
  - bash: git show HEAD~2 --stat
  - prompt: yes that's the one, only percentage codes
  - bash: git blame -L 10,40 shop/discounts.py
  - run: git switch -c fix/double-discount
    fits: branching
  - edit: tests/test_cart.py
    text: "def test_a_discount_is_taken_once():\n    assert total(two_mugs) == 18\n"
    fits: testing
  - bash: uv run pytest tests/test_cart.py -q
    error: "FAILED tests/test_cart.py::test_a_discount_is_taken_once - assert 16.2 == 18"
  - edit: shop/discounts.py
    text: "def apply(cart):\n    return cart.subtotal * (1 - cart.rate)\n"
  - bash: uv run pytest -q
    error: "FAILED tests/test_checkout.py::test_pay - AttributeError: rate"
  - read: tests/conftest.py
  - edit: shop/checkout.py
    text: "def pay(cart):\n    return charge(apply(cart))\n"
  - bash: uv run pytest -q
    output: 61 passed in 1.9s
  - prompt: rename rate to percent_off while you're there
  - bash: grep -rn '\.rate' shop tests
  - edit: shop/discounts.py
    text: "def apply(cart):\n    return cart.subtotal * (1 - cart.percent_off)\n"
  - edit: shop/cart.py
    text: "percent_off = 0\n"
  - bash: uv run ruff check . && uv run ruff format .
  - bash: uv run pytest -q
  - prompt: does this affect the fixed-amount codes too?
  - read: shop/discounts.py
  - prompt: great, commit it
    fits: commits
  - bash: git status --short
  - bash: git diff
  - run: 'git add shop tests && git commit -m "fix(cart): take a discount once"'
    fits: commits
  - prompt: push and open a PR please
    fits: github
  - run: git push -u origin fix/double-discount
    fits: pull-request
  - read: .github/pull_request_template.md
  - bash: 'gh pr create --title "fix(cart): take a discount once" --body-file /tmp/body.md'
    fits: github pull-request
  - bash: gh pr checks
    fits: github
  - bash: git status
  - prompt: thanks, that's all for now
