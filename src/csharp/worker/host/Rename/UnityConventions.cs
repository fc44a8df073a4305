#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;

namespace UnityMcp.Worker
{
    /// <summary>The names of methods that mean something to Unity, although the compiler knows nothing of it.</summary>
    internal static class UnityConventions
    {
        private const string MonoBehaviour = "UnityEngine.MonoBehaviour";

        /// <summary>The messages that Unity sends, by the class whose subclasses get them.</summary>
        private static readonly Dictionary<string, string> Messages = new Dictionary<string, string>
        {
            [MonoBehaviour] = @"Awake Start Update FixedUpdate LateUpdate Reset OnEnable OnDisable OnDestroy OnValidate OnGUI
                OnAnimatorIK OnAnimatorMove OnApplicationFocus OnApplicationPause OnApplicationQuit OnAudioFilterRead OnBecameInvisible OnBecameVisible
                OnCollisionEnter OnCollisionEnter2D OnCollisionExit OnCollisionExit2D OnCollisionStay OnCollisionStay2D OnControllerColliderHit
                OnTriggerEnter OnTriggerEnter2D OnTriggerExit OnTriggerExit2D OnTriggerStay OnTriggerStay2D OnJointBreak OnJointBreak2D
                OnDrawGizmos OnDrawGizmosSelected OnMouseDown OnMouseDrag OnMouseEnter OnMouseExit OnMouseOver OnMouseUp OnMouseUpAsButton
                OnParticleCollision OnParticleSystemStopped OnParticleTrigger OnParticleUpdateJobScheduled OnLevelWasLoaded
                OnPostRender OnPreCull OnPreRender OnRenderImage OnRenderObject OnWillRenderObject
                OnTransformChildrenChanged OnTransformParentChanged OnBeforeTransformParentChanged OnChildRectTransformDimensionsChange
                OnRectTransformDimensionsChange OnRectTransformRemoved OnCanvasGroupChanged OnCanvasHierarchyChanged OnDidApplyAnimationProperties",
            ["UnityEngine.ScriptableObject"] = "Awake Reset OnEnable OnDisable OnDestroy OnValidate",
            ["UnityEditor.Editor"] = "OnSceneGUI OnPreSceneGUI OnSceneDrag HasFrameBounds OnGetFrameBounds",
            ["UnityEditor.EditorWindow"] = @"CreateGUI OnGUI Update OnFocus OnLostFocus OnHierarchyChange OnInspectorUpdate OnProjectChange
                OnSelectionChange OnBecameVisible OnBecameInvisible OnDidOpenScene OnAddedAsTab OnBeforeRemovedAsTab OnTabDetached
                OnMainWindowMove ModifierKeysChanged ShowButton",
            ["UnityEditor.ScriptableWizard"] = "OnWizardCreate OnWizardOtherButton OnWizardUpdate",
            ["UnityEditor.AssetImporters.ScriptedImporter"] = "GatherDependenciesFromSourceFile OnValidate Reset",
            ["UnityEditor.AssetModificationProcessor"] = @"OnWillCreateAsset OnWillDeleteAsset OnWillMoveAsset OnWillSaveAssets
                CanOpenForEdit IsOpenForEdit MakeEditable FileModeChanged OnStatusUpdated",
            ["UnityEditor.AssetPostprocessor"] = @"OnAssignMaterialModel OnGeneratedCSProject OnGeneratedCSProjectFiles OnGeneratedSlnSolution
                OnPreGeneratingCSProjectFiles OnPostprocessAllAssets OnPostprocessAnimation OnPostprocessAssetbundleNameChanged OnPostprocessAudio
                OnPostprocessCubemap OnPostprocessGameObjectWithAnimatedUserProperties OnPostprocessGameObjectWithUserProperties
                OnPostprocessMaterial OnPostprocessMeshHierarchy OnPostprocessModel OnPostprocessPrefab OnPostprocessSpeedTree OnPostprocessSprites
                OnPostprocessTexture OnPostprocessTexture2DArray OnPostprocessTexture3D OnPreprocessAnimation OnPreprocessAsset OnPreprocessAudio
                OnPreprocessCameraDescription OnPreprocessLightDescription OnPreprocessMaterialDescription OnPreprocessModel OnPreprocessSpeedTree
                OnPreprocessTexture",
        };

        /// <summary>Netcode for GameObjects rewrites the compiled code, and fails if a method with one of these attributes does not end with its name.</summary>
        private static readonly string[] RpcAttributes = { "ServerRpc", "ClientRpc", "Rpc" };

        /// <summary>A base class that the compiler cannot find may well derive from MonoBehaviour.</summary>
        public static HashSet<string> MessagesOf(INamedTypeSymbol type) =>
            Messages.Where(it => type.Inherits(it.Key) || (it.Key == MonoBehaviour && type.HasUnknownBase()))
                .SelectMany(it => it.Value.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries)).ToHashSet();

        public static void Enforce(ISymbol member, string newName)
        {
            if (member is not IMethodSymbol { MethodKind: MethodKind.Ordinary })
            {
                return;
            }

            HashSet<string> messages = MessagesOf(member.ContainingType);
            if (messages.Contains(member.Name))
            {
                throw new Refusal("unity_message", $"Unity calls '{member.FullName()}' by its name, and would stop calling it. Move its body into a new method instead.");
            }

            if (messages.Contains(newName))
            {
                throw new Refusal("unity_message", $"Unity calls a method named '{newName}' by itself, so the game would behave differently. Choose another name.");
            }

            if (RpcAttributes.FirstOrDefault(it => member.Has(it) && member.Name.EndsWith(it, StringComparison.Ordinal)) is string suffix
                && !newName.EndsWith(suffix, StringComparison.Ordinal))
            {
                throw new Refusal("unity_message", $"Netcode requires the name of a [{suffix}] method to end with '{suffix}'. Choose such a name.");
            }
        }
    }
}
