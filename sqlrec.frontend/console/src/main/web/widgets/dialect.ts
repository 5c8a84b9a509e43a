import { SQLDialect, StandardSQL } from "@codemirror/lang-sql";

const KEYWORDS = `abort all alter analyze and api apis array as asc assert async between bundle bundles
  by cache call canary case cast checkpoint checkpoints create cross current_timestamp database
  databases define delete desc describe distinct drop else end enforced except exists explain export
  flush formatted from full function functions get group having if import in inner input insert install
  intersect interval into is join key lateral left like limit map model models not null offset on or
  order outer over partition percent primary promote replace replay return right rollback rollouts select
  service services set shadow show size sql table tables then timein to train uninstall union unnest
  update use using values versions when where why with`;

export const dialect = SQLDialect.define({
  ...StandardSQL.spec,
  keywords: KEYWORDS.replace(/\s+/g, " "),
  types:
    "bigint boolean bytes date decimal double float int integer row smallint string time timestamp tinyint varbinary varchar",
  identifierQuotes: "`",
});
