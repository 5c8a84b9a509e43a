<#-- Flink's spellings of types, as Calcite's own type names, and lists of typed columns. -->

SqlTypeNameSpec FlinkTypeName() :
{
    final Span s;
    final SqlDataTypeSpec key;
    final SqlDataTypeSpec element;
    final Token word;
    final int precision;
    final List<SqlIdentifier> names = new ArrayList<SqlIdentifier>();
    final List<SqlDataTypeSpec> types = new ArrayList<SqlDataTypeSpec>();
}
{
    <ARRAY> { s = span(); } <LT> element = ElementType() <GT>
    { return new SqlCollectionTypeNameSpec(element.getTypeNameSpec(), SqlTypeName.ARRAY, s.end(this)); }
|
    <MAP> { s = span(); } <LT> key = ElementType() <COMMA> element = ElementType() <GT>
    { return new SqlMapTypeNameSpec(key, element, s.end(this)); }
|
    <ROW> { s = span(); } <LT> AddRowField(names, types) ( <COMMA> AddRowField(names, types) )* <GT>
    { return new SqlRowTypeNameSpec(s.end(this), names, types); }
|
    <#-- Flink's FLOAT has 32 bits, which Calcite calls REAL. -->
    <FLOAT> { s = span(); } PrecisionOpt()
    { return new SqlBasicTypeNameSpec(SqlTypeName.REAL, s.end(this)); }
|
    word = <IDENTIFIER> { s = span(); } precision = PrecisionOpt()
    { return TypeNames.named(feed().name(word), precision, s.end(this)); }
}

<#-- Every type admits NULL, so NOT NULL is read and has no effect. -->
SqlDataTypeSpec ElementType() :
{
    final SqlDataTypeSpec type;
}
{
    type = DataType() [ [ <NOT> ] <NULL> ]
    { return type.withNullable(true); }
}

void AddRowField(List<SqlIdentifier> names, List<SqlDataTypeSpec> types) :
{
    final SqlIdentifier name;
    final SqlDataTypeSpec type;
}
{
    name = SimpleIdentifier() type = ElementType()
    { names.add(name); types.add(type); }
}

Schema ColumnDefinitions() :
{
    final Columns columns = new Columns();
}
{
    <LPAREN> AddColumnDefinition(columns) ( <COMMA> AddColumnDefinition(columns) )* <RPAREN>
    { return columns.schema(); }
}

void AddColumnDefinition(Columns columns) :
{
    final Name name;
    final SqlDataTypeSpec type;
}
{
    name = SimpleName() type = ElementType()
    { columns.add(name, TypeNames.toDataType(type.getTypeNameSpec(), name)); }
}
