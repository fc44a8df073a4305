#nullable enable
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.AI;

namespace Unity.AI.Navigation
{
    public enum CollectObjects { All, Volume, Children }

    /// <summary>A bake makes one tile for each renderer on the chosen layers, so that the storing of its data can be tested.</summary>
    public class NavMeshSurface : MonoBehaviour
    {
        [SerializeField]
        private int m_AgentTypeID;

        [SerializeField]
        private CollectObjects m_CollectObjects;

        [SerializeField]
        private LayerMask m_LayerMask = ~0;

        [SerializeField]
        private NavMeshCollectGeometry m_UseGeometry;

        [SerializeField]
        private NavMeshData? m_NavMeshData;

        public int agentTypeID { get => m_AgentTypeID; set => m_AgentTypeID = value; }
        public CollectObjects collectObjects { get => m_CollectObjects; set => m_CollectObjects = value; }
        public LayerMask layerMask { get => m_LayerMask; set => m_LayerMask = value; }
        public NavMeshCollectGeometry useGeometry { get => m_UseGeometry; set => m_UseGeometry = value; }
        public NavMeshData? navMeshData { get => m_NavMeshData; set => m_NavMeshData = value; }

        /// <summary>Nothing is loaded here.</summary>
        public void AddData() { }

        public void RemoveData() { }

        public void BuildNavMesh()
        {
            m_NavMeshData = new NavMeshData { name = name };
            using var data = new SerializedObject(m_NavMeshData);
            data.FindProperty("m_NavMeshTiles")!.arraySize = Resources.FindObjectsOfTypeAll<MeshRenderer>().Count(each => each.gameObject.scene.IsValid() && ((m_LayerMask >> each.gameObject.layer) & 1) == 1);
            data.ApplyModifiedPropertiesWithoutUndo();
        }
    }
}
