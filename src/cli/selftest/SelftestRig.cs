#nullable enable
using System;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

/// <summary>
/// The self-test puts this tool into its scratch project. It uses only Unity's own API, so that a fault in a
/// built-in tool cannot hide itself or spoil the next scenario.
/// </summary>
[McpForUnityTool("selftest_rig", Description = "Prepares and inspects the self-test's scratch project.", Listed = false)]
internal static class SelftestRig
{
    private const string Cases = "Assets/Selftest";
    private const string SceneCopy = "Assets/SelftestRig/SceneCopy.unity";

    /// <summary>It is urgent, because the previous scenario may have left scripts that do not compile.</summary>
    [ToolAction("reset", Polled = true, Urgent = true)]
    public static object Reset([ToolParameter("The new scenario's folder, a package or a build target.")] string name)
    {
        if (EditorApplication.isPlayingOrWillChangePlaymode || EditorApplication.isPlaying)
        {
            EditorApplication.ExitPlaymode();
            return new PendingResponse("Leaving Play mode.", 0.1);
        }

        EditorApplication.isPaused = false;
        while (PrefabStageUtility.GetCurrentPrefabStage() is { } stage)
        {
            // Unity would otherwise ask whether to save the prefab.
            stage.ClearDirtiness();
            StageUtility.GoToMainStage();
        }

        Selection.objects = Array.Empty<UnityEngine.Object>();
        EditorSceneManager.NewScene(NewSceneSetup.EmptyScene, NewSceneMode.Single);
        EditorBuildSettings.scenes = Array.Empty<EditorBuildSettingsScene>();
        Undo.ClearAll();

        bool hasScripts = Directory.Exists(Cases) && Directory.EnumerateFiles(Cases, "*.cs", SearchOption.AllDirectories).Any();
        if (Directory.Exists(Cases) && !AssetDatabase.DeleteAsset(Cases))
            return new ErrorResponse($"Unity could not delete {Cases}.");
        AssetDatabase.CreateFolder("Assets", Path.GetFileName(Cases));
        AssetDatabase.CreateFolder(Cases, name);
        return new SuccessResponse("The project is ready.", new { folder = $"{Cases}/{name}", deleted_scripts = hasScripts });
    }

    [ToolAction("scene_text")]
    public static object SceneText()
    {
        if (!EditorSceneManager.SaveScene(SceneManager.GetActiveScene(), SceneCopy, true))
            return new ErrorResponse("Unity could not save a copy of the active scene.");
        string text = File.ReadAllText(SceneCopy);
        AssetDatabase.DeleteAsset(SceneCopy);
        return new SuccessResponse("Unity saved a copy of the active scene.", new { text });
    }

    [ToolAction("has_package", ReadOnly = true)]
    public static object HasPackage(string name) =>
        Answer(UnityEditor.PackageManager.PackageInfo.GetAllRegisteredPackages().Any(package => package.name == name));

    [ToolAction("has_build_module", ReadOnly = true)]
    public static object HasBuildModule(string name) =>
        Answer(Enum.TryParse(name, out BuildTarget target) && BuildPipeline.IsBuildTargetSupported(BuildPipeline.GetBuildTargetGroup(target), target));

    [ToolAction("has_graphics", ReadOnly = true)]
    public static object HasGraphics() => Answer(UnityEngine.SystemInfo.graphicsDeviceType != UnityEngine.Rendering.GraphicsDeviceType.Null);

    /// <summary>On macOS the manual lies beside the app.</summary>
    [ToolAction("has_manual")]
    public static object HasManual() =>
        Answer(Directory.Exists(EditorApplication.applicationContentsPath + "/Documentation/en/Manual") || Directory.Exists(EditorApplication.applicationContentsPath + "/../../Documentation/en/Manual"));

    /// <summary>Only an attempt can tell. A container has no trash, and a temporary folder may have none.</summary>
    [ToolAction("has_trash")]
    public static object HasTrash()
    {
        string probe = $"{Cases}/UnityMcpSelftest.txt";
        File.WriteAllText(probe, "The self-test of Unity MCP made this file. It can be deleted.");
        AssetDatabase.ImportAsset(probe);
        return Answer(AssetDatabase.MoveAssetToTrash(probe) && !File.Exists(probe));
    }

    private static SuccessResponse Answer(bool installed) => new SuccessResponse(installed ? "It is installed." : "It is not installed.", new { installed });
}
