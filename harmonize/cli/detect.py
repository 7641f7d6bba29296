from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.machine import available_cores

DEFAULT_JOBS = 4  # each process holds a language in memory


class Method(StrEnum):
    constructions = "constructions"
    mbd = "mbd"
    theta = "theta"
    inventories = "inventories"


def detect(
    paths: common.PathsArgument,
    method: Annotated[list[Method] | None, typer.Option(help="Repeat for several. Default: all.")] = None,
    language: Annotated[list[str] | None, typer.Option(help="Only this language, by name or code.")] = None,
    across_languages: Annotated[
        bool,
        typer.Option(
            "--across-languages",
            help="Compare related languages: all treebanks given, or those of --language, as one group.",
        ),
    ] = False,
    relation: Annotated[list[str] | None, typer.Option(help="Only results about this relation.")] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(help="Only findings of this kind, such as tag, label, feature or lemma."),
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="Rows per table; 0 shows all.")] = 6,
    details: Annotated[
        bool, typer.Option("--details", help="Add trees, whole word lists, reasons, genres and trigrams.")
    ] = False,
    subtypes: Annotated[bool, typer.Option("--subtypes", help="MBD: keep relation subtypes apart.")] = False,
    all_relations: Annotated[
        bool, typer.Option("--all-relations", help="MBD: include the ten that the paper leaves out.")
    ] = False,
    genre_pattern: common.GenrePatternOption = None,
    same_genre_limit: Annotated[
        float, typer.Option(help="θ_pos: the limit within a genre. 'calibrate within' measures it.")
    ] = 0.5,
    other_genre_limit: Annotated[
        float, typer.Option(help="θ_pos: the limit between genres. 'calibrate between' measures it.")
    ] = 2.0,
    paper_allowance: Annotated[
        bool,
        typer.Option(
            "--paper-allowance", help="θ_pos: keep small genres and raise the limit, as its paper does."
        ),
    ] = False,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Exit 1 on a disagreement that this file does not accept."),
    ] = None,
    save_baseline: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", parser=common.output_file, help="Accept the present disagreements in this file."
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, help=f"Languages at once. Default: up to {DEFAULT_JOBS}."),
    ] = None,
    html: common.HtmlOption = None,
    force: common.ForceOption = False,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Rank the disagreements between treebanks of one language."""
    from harmonize.detection import baseline as baselines
    from harmonize.detection.detect import detect as run
    from harmonize.outputs import BASELINE, PAGE
    from harmonize.reporting.detection import detection_text
    from harmonize.reporting.detection_tables import flat_rows

    common.protect([(html, PAGE)], [*paths, baseline], force=force)
    common.protect([(html, PAGE), (save_baseline, BASELINE)], paths, force=force)
    default_methods = [Method.constructions] if kind else list(Method)  # only findings have a kind
    result = run(
        paths,
        methods=[each.value for each in method or default_methods],
        languages=language or (),
        across_languages=across_languages,
        relations=relation or (),
        kinds=kind or (),
        subtypes=subtypes,
        all_relations=all_relations,
        genre_pattern=genre_pattern,
        same_genre_limit=same_genre_limit,
        other_genre_limit=other_genre_limit,
        paper_allowance=paper_allowance,
        jobs=jobs or min(available_cores(), DEFAULT_JOBS),
    )
    for note in result.notes:
        common.say(note)
    new = baselines.new_disagreements(result, baseline) if baseline else []
    if save_baseline:
        accepted = baselines.save_baseline(result, save_baseline, force=force)
        common.say(f"Accepted {accepted} disagreement(s) in {save_baseline}.")
    if html:
        from harmonize.reporting.detection_page import detection_page

        common.write_report(html, detection_page(result))
    text = common.render(
        output,
        lambda: flat_rows(result),
        lambda: detection_text(result, top=top, details=details),
        result.to_dict,
    )
    print(text, end="", flush=True)
    if new:
        common.say("\n  ".join([f"{len(new)} disagreement(s) are not in {baseline}:", *new]))
        raise typer.Exit(common.CHECK_FAILED)
