<#-- The statements that change the installed bundles. -->

Statement BundleStatement() :
{
    final String text;
}
{
    <INSTALL> <BUNDLE> text = Text() { return new Statement.InstallBundle(feed().source(), text); }
|   <UNINSTALL> <BUNDLE> text = BundleName()
    { return new Statement.UninstallBundle(feed().source(), text); }
|   <ROLLBACK> <BUNDLE> text = BundleName()
    { return new Statement.RollbackBundle(feed().source(), text); }
}

<#-- A string, or words with dots and dashes between them. -->
String BundleName() :
{
    String name;
    Name part;
}
{
    name = Text() { return name; }
|   part = SimpleName() { name = part.text(); }
    (
        ( <DOT> | <MINUS> ) { name += token.image; }
        part = SimpleName() { name += part.text(); }
    )*
    { return name; }
}
