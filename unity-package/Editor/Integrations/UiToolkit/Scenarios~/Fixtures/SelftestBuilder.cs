#if UNITY_EDITOR
using System.Collections.Generic;
using UnityEditor;

/// <summary>A window with the members by which the UI Builder shows its open files. The real one would ask questions as it closes.</summary>
public class SelftestBuilder : EditorWindow
{
    public BuilderDocument document { get; } = new BuilderDocument();

    public void Edit(string layout, string sheet)
    {
        document.openUXMLFiles.Add(new OpenLayout { uxmlPath = layout, ussPaths = { sheet } });
        hasUnsavedChanges = true;
    }

    public class BuilderDocument
    {
        public List<OpenLayout> openUXMLFiles { get; } = new List<OpenLayout>();
    }

    public class OpenLayout
    {
        public string uxmlPath { get; set; }
        public List<string> ussPaths { get; } = new List<string>();
    }
}
#endif
