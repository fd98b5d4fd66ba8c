"""Prints mwparserfromhell's counts for the wikitext pages of an XML dump, as JSON: {page id: [templates, headings, links]}."""
import bz2
import collections
import json
import sys
from xml.etree import ElementTree

from mwparserfromhell.parser import CTokenizer, tokens

path = sys.argv[1]
counts = {}
for _, page in ElementTree.iterparse(bz2.open(path) if path.endswith("bz2") else path):
    if not page.tag.endswith("page"):
        continue
    revision = max(page.findall("{*}revision"), key=lambda each: each.findtext("{*}timestamp"))
    if revision.findtext("{*}model", "wikitext") == "wikitext":
        # Each of these tokens becomes one node of parse(text, skip_style_tags=True), and building the nodes is the slow part.
        found = collections.Counter(map(type, CTokenizer().tokenize(revision.findtext("{*}text"), 0, True)))
        counts[page.findtext("{*}id")] = [found[tokens.TemplateOpen], found[tokens.HeadingStart], found[tokens.WikilinkOpen]]
    page.clear()
json.dump(counts, sys.stdout)
