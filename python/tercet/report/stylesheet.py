"""The look of the page."""

STYLESHEET = """
:root { color-scheme: only light; --ink: #1b2430; --soft: #5b6675; --line: #dde2e9;
  --accent: #1f6fb2; }
* { box-sizing: border-box; }
body { max-width: 1200px; margin: 0 auto; padding: 36px 24px 56px; color: var(--ink);
  background: #f6f7f9; overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif; }
h1, h2, h3, p, dl, dd, figure { margin: 0; }
code { padding: 1px 4px; border-radius: 4px; background: #e8ebf0; color: var(--ink);
  font: 13px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
sub { line-height: 0; }
h1 { margin: 2px 0 10px; font-size: 28px; line-height: 1.25; font-weight: 650; }
.kind { color: var(--accent); font-size: 13px; font-weight: 600; letter-spacing: .06em;
  text-transform: uppercase; }
p.facts { display: flex; flex-wrap: wrap; gap: 4px 20px; align-items: baseline;
  color: var(--soft); font-size: 14px; }
.state { padding: 1px 10px; border-radius: 12px; font-weight: 600; }
.completed { background: #d9f2e4; color: #11603a; }
.stopped { background: #fbdedb; color: #96241a; }

.headline, figure, section > details { background: #fff; border: 1px solid var(--line);
  border-radius: 8px; }
.headlines { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 22px; }
.headline { flex: 1 1 auto; min-width: 150px; padding: 12px 16px; }
.headline dt, .headline .note { color: var(--soft); font-size: 13px; }
.headline b { font-size: 21px; font-weight: 620; }
.headline span { font-size: 14px; }

.notice { margin-top: 14px; padding: 10px 16px; border-left: 4px solid; border-radius: 4px;
  font-size: 14px; }
.notice h2 { font-size: 14px; }
.notice ul { margin: 2px 0 0; padding-left: 18px; }
.warning { background: #fdf5e0; border-color: #dd9a10; }
.ending { margin-top: 22px; background: #fdecea; border-color: #c9372a; }

section > h2 { margin: 34px 0 12px; font-size: 19px; font-weight: 650; }
.plots { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 16px; }
figure { padding: 12px 16px 14px; break-inside: avoid; }
.bar { display: flex; justify-content: space-between; align-items: baseline; gap: 12px; }
h3, summary { font-size: 15px; font-weight: 620; }
.bar a { color: var(--accent); font-size: 13px; text-decoration: none; white-space: nowrap; }
.bar a:hover { text-decoration: underline; }
img { display: block; width: 100%; height: auto; margin: 8px 0; }
figcaption, .absent { color: var(--soft); font-size: 13px; }
.absent { margin-top: 10px; font-size: 14px; }

section > details { margin-top: 16px; padding: 10px 16px; }
summary { cursor: pointer; }
.notice summary { font-size: 14px; }
.scroll { margin-top: 6px; overflow: auto; }
.long { max-height: 640px; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 4px 18px 4px 0; text-align: left; vertical-align: top; }
th { position: sticky; top: 0; background: #fff; color: var(--soft); font-weight: 500;
  overflow-wrap: normal; }
td { border-top: 1px solid #edf0f4; min-width: 5em; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
table.facts td:first-child { width: 34%; color: var(--soft); }

@media (max-width: 760px) {
  body { padding: 20px 12px; }
  .plots { grid-template-columns: minmax(0, 1fr); }
}
@media print {
  body { background: none; padding: 0; }
  .bar a { display: none; }
  .long { max-height: none; }
}
"""
