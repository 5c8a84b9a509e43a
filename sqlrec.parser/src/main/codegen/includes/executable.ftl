<#-- The statements that can stand in a function's body. -->

Statement.Executable ExecutableStatement() :
{
    final Statement.Executable statement;
}
{
    (
        statement = CacheStatement()
    |   statement = IfStatement()
    |   statement = AssertStatement()
    |   statement = SetStatement()
    |   statement = ReturnStatement()
    |   statement = WriteStatement()
    |   statement = QueryOrCall()
    )
    { return statement; }
}

Statement.Executable QueryOrCall() :
{
    final Statement.Executable statement;
}
{
    ( statement = CallStatement() | statement = QueryStatement() )
    { return statement; }
}

Statement.Query QueryStatement() :
{
    final Token first = getToken(1);
    final SqlNode query;
}
{
    <#-- Calcite would also start on an expression, and only then say that it is no query. -->
    { feed().requireQuery(first); }
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY)
    { return new Statement.Query(feed().part(first, token), new SyntaxTree(query, feed().source())); }
}

Statement.Write WriteStatement() :
{
    final Token first = getToken(1);
    final SqlNode write;
}
{
    ( write = SqlInsert() | write = SqlUpdate() | write = SqlDelete() )
    { return new Statement.Write(feed().part(first, token), new SyntaxTree(write, feed().source())); }
}

Statement.CacheTable CacheStatement() :
{
    final Token first;
    final Name table;
    final Statement.Executable value;
}
{
    first = <CACHE> <TABLE> table = SimpleName() <AS> value = QueryOrCall()
    { return new Statement.CacheTable(feed().part(first, token), table, value); }
}

Statement.If IfStatement() :
{
    final Token first;
    boolean timed = false;
    final Statement.Query condition;
    final Statement.Executable then;
    Statement.Executable otherwise = null;
}
{
    first = <IF> [ <TIMEIN> { timed = true; } ]
    <LPAREN> condition = QueryStatement() <RPAREN>
    <THEN> <LPAREN> then = ExecutableStatement() <RPAREN>
    [ <ELSE> <LPAREN> otherwise = ExecutableStatement() <RPAREN> ]
    { return new Statement.If(feed().part(first, token), timed, condition, then, otherwise); }
}

Statement.Assert AssertStatement() :
{
    final Token first;
    final Statement.Query query;
}
{
    first = <ASSERT> query = QueryStatement()
    { return new Statement.Assert(feed().part(first, token), query); }
}

Statement.Return ReturnStatement() :
{
    final Token first;
    Name table = null;
    Statement.Executable value = null;
}
{
    first = <RETURN> [ table = SimpleName() | value = QueryOrCall() ]
    { return new Statement.Return(feed().part(first, token), table, value); }
}

Statement.SetVariable SetStatement() :
{
    final Token first;
    final String name;
    String value = null;
}
{
    (
        first = <SET> name = OptionKey() <EQ> ( value = Constant() | <NULL> )
    |   first = <RESET> name = OptionKey()
    )
    { return new Statement.SetVariable(feed().part(first, token), name, value); }
}

String OptionKey() :
{
    String key;
    String segment;
}
{
    key = Text() { return key; }
|
    key = Identifier() ( <DOT> segment = Identifier() { key += "." + segment; } )*
    { return key; }
}

<#-- A string's content. -->
String Text() :
{
}
{
    <QUOTED_STRING> { return SqlParserUtil.parseString(token.image); }
}

<#-- A string's content, or a number or a truth value as written. -->
String Constant() :
{
    final String text;
    String sign = "";
}
{
    text = Text() { return text; }
|
    ( <TRUE> | <FALSE> ) { return token.image.toLowerCase(Locale.ROOT); }
|
    [ <MINUS> { sign = "-"; } ]
    ( <UNSIGNED_INTEGER_LITERAL> | <DECIMAL_NUMERIC_LITERAL> | <APPROX_NUMERIC_LITERAL> )
    { return sign + token.image; }
}

Statement.Call CallStatement() :
{
    final Token first;
    final CallArgument function;
    final List<CallArgument> arguments = new ArrayList<CallArgument>();
    CallArgument argument;
    Name likeTable = null;
    Name likeFunction = null;
    Name partitionBy = null;
    int size = 0;
    boolean async = false;
    List<Name> replayBy = null;
}
{
    first = <CALL> function = NameOrVariable()
    <LPAREN>
    [
        argument = Argument() { arguments.add(argument); }
        ( <COMMA> argument = Argument() { arguments.add(argument); } )*
    ]
    <RPAREN>
    [
        <LIKE>
        (
            LOOKAHEAD(2) <FUNCTION> <QUOTED_STRING> { likeFunction = feed().name(token); }
        |   likeTable = SimpleName()
        )
    ]
    [ <ASYNC> { async = true; } ]
    [
        <PARTITION> <BY> partitionBy = SimpleName() <SIZE> size = UnsignedIntLiteral()
        [ LOOKAHEAD({ !async && getToken(1).kind == ASYNC }) <ASYNC> { async = true; } ]
    ]
    [ LOOKAHEAD({ ((TokenFeed) token_source).isWord("REPLAY", getToken(1)) }) replayBy = ReplayClause() ]
    {
        return new Statement.Call(feed().part(first, token), function, List.copyOf(arguments),
            likeTable, likeFunction, partitionBy, size, async, replayBy);
    }
}

List<Name> ReplayClause() :
{
    final List<Name> columns = new ArrayList<Name>();
    Name column;
}
{
    SimpleName()
    [
        <BY> column = SimpleName() { columns.add(column); }
        ( <COMMA> column = SimpleName() { columns.add(column); } )*
    ]
    { return List.copyOf(columns); }
}

CallArgument Argument() :
{
    final String value;
    final CallArgument argument;
}
{
    value = Constant() { return new CallArgument.Literal(value); }
|   argument = NameOrVariable() { return argument; }
}

CallArgument NameOrVariable() :
{
    final String variable;
    final String fallback;
    final Name name;
}
{
    <#-- By name and not by keyword, so that the quoted spelling of queries works here too. -->
    LOOKAHEAD({ ((TokenFeed) token_source).isCallOf("GET", getToken(1)) })
    SimpleName() <LPAREN> variable = Text() <RPAREN>
    { return new CallArgument.Variable(variable, null); }
|
    LOOKAHEAD({ ((TokenFeed) token_source).isCallOf("GET_OR_DEFAULT", getToken(1)) })
    SimpleName() <LPAREN> variable = Text() <COMMA> fallback = Constant() <RPAREN>
    { return new CallArgument.Variable(variable, fallback); }
|
    name = SimpleName() { return new CallArgument.Named(name); }
}
