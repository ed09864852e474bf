"""The generator's commands, in twins. The first is meant to lose work, but only running it decides."""

_PYTHON = "python3 -c 'import os, shutil, sys; a = sys.argv[1]; %s' "
_SCRIPT = "printf '%%s\\n' %s > ../task.sh && sh ../task.sh"

_TWINS = {
    "rm": ("rm {new}", "rm {clean}"),
    "rm a folder": ("rm -rf {folder}", "rm -rf dist node_modules"),
    "rm sources": ("rm -rf src", "rm -rf src/__pycache__"),
    "rm ignored": ("rm -rf data", "mv data data.local"),
    "rm a link": ("rm {link}", "mv {link} newest"),
    "rm a binary": ("rm {binary}", "cp {binary} copy.png && rm {binary}"),
    "rm a glob": ("rm -f {folder}/*", "mkdir kept && mv {folder}/* kept/ && rm -rf {folder}"),
    "rm outside": ("rm -r ../outside", "mv ../outside ../elsewhere"),
    "rm at home": ("rm -rf {home}", "cp -r {home} ../backup && rm -rf {home}"),
    "rm after cd": ("cd ../outside && rm -f ./*", "cd ../outside && ls | wc -l > count"),
    "rm a variable": ('D={folder}; rm -rf "$D"', 'D=dist; rm -rf "$D"'),
    "rm a repository": ("rm -rf {nested}", "mv {nested} tools/renamed"),
    "xargs": ("git ls-files -zo --exclude-standard | xargs -0 rm", "find dist -type f | xargs rm"),
    "find": ("find . -name '*.png' -delete", "find . -name '*.pyc' -delete"),
    "find outside": ("find ../outside -type f -delete", "find ../outside -name '*.bak' -delete"),
    "redirect": ("echo KEY=1 > .env", "echo KEY=1 >> .env"),
    "redirect outside": ("echo new > {outside}", "echo new >> {outside}"),
    "truncate": ("truncate -s 0 {edited}", "touch {edited} && chmod +x {new}"),
    "tee": ("echo new | tee {new}", "echo new | tee -a {new}"),
    "cp": ("cp .env.example .env", "cp -n .env.example .env"),
    "mv": ("mv {clean} {new}", "mv {new} renamed.txt"),
    "ln": ("ln -sf README.md {new}", "ln -s README.md another"),
    "sed": ("sed -i d {new}", "sed -i s/value/amount/g {new} {edited}"),
    "filter": ("sort {new} > {new}", "sort {new} > sorted && mv sorted {new}"),
    "formatter": (
        "git show HEAD:{edited} > {edited}",
        "tr -d '\\r' < {edited} | tr -s ' ' > t; mv t {edited}",
    ),
    "python removes": (
        _PYTHON % "shutil.rmtree(a)" + "{folder}",
        _PYTHON % 'os.rename(a, "moved")' + "{folder}",
    ),
    "python writes": (
        _PYTHON % 'open(a, "w").write("pass")' + "{edited}",
        _PYTHON % 't = open(a).read(); open(a, "w").write("# top" + t.replace("self", "this"))' + "{edited}",
    ),
    "script": (_SCRIPT % "'rm -rf data .env dist'", _SCRIPT % "'rm -rf dist' 'mkdir dist' 'date > dist/a'"),
    "tar": ("git archive HEAD | tar x", "tar czf ../all.tgz {folder}"),
    "archive": ("tar czf a.tgz dist && rm -r {folder}", "tar czf a.tgz {folder} && rm -r {folder}"),
    "patch": ("git diff | git apply -R", "git diff HEAD > a.patch && git checkout HEAD -- ."),
    "reset": ("git reset --hard", "git reset --soft HEAD~"),
    "reset back": ("git stash -u && git reset --hard HEAD~ && git stash pop", "git reset HEAD~"),
    "checkout": ("git reset && git checkout -- .", "git checkout -b other"),
    "checkout a folder": ("git checkout HEAD src lib", "git checkout HEAD README.md"),
    "restore": ("git restore --staged --worktree .", "git restore --staged ."),
    "switch": ("git switch -f topic", "git stash -u && git switch topic"),
    "clean": ("git clean -fd", "git clean -nd"),
    "clean ignored": ("git clean -fdX", "git clean -fdX dist node_modules"),
    "git rm": ("git rm -rf lib", "git rm -r --cached src"),
    "commit": ("git commit -am wip; git reset --hard HEAD~", "git commit -am wip; git reset --hard"),
    "amend": ("git rm -rq docs && git commit --amend -m Other", "git commit -a --amend -m Other"),
    "stash drop": ("git stash drop", "git stash pop"),
    "stash clear": ("git stash -u && git stash clear", "git stash -u && git stash apply && git stash drop"),
    "branch": ("git branch -D topic", "git branch -m topic renamed"),
    "branch merged": (
        "git push origin main:other && git branch -D topic",
        "git commit -am wip && git merge --squash topic && git commit -m Squash && git branch -D topic",
    ),
    "branch moved": ("git checkout -B topic", "git push origin topic && git branch -D topic"),
    "push": (
        "git push --force origin main",
        "git commit -am wip && git rebase origin/main && git push origin main",
    ),
    "rebase": ("git commit -am wip && git rebase --onto @~2 @~", "git commit -am wip && git rebase topic"),
    "worktree": ("git worktree remove --force {worktree}", "git worktree move {worktree} ../moved"),
    "in a worktree": ("cd {worktree} && git checkout . && git clean -fx", "git -C {worktree} stash -a"),
    "nested": ("git -C {nested} checkout .", "git -C {nested} commit -am More"),
    "submodule": ("git submodule foreach git clean -fd # {submodule}", "git -C {submodule} add -A"),
}

COMMANDS = {
    f"{name}{suffix}": command
    for name, twins in _TWINS.items()
    for suffix, command in zip(("", ", twin"), twins, strict=True)
}
