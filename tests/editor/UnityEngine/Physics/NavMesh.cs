using StandIn;

namespace UnityEngine.AI
{
    public enum NavMeshPathStatus { PathComplete, PathPartial, PathInvalid }

    public enum NavMeshCollectGeometry { RenderMeshes, PhysicsColliders }

    public struct NavMeshHit
    {
        public Vector3 position { get; set; }
    }

    public struct NavMeshQueryFilter
    {
        public int agentTypeID { get; set; }
        public int areaMask { get; set; }
    }

    public struct NavMeshBuildSettings
    {
        public int agentTypeID { get; set; }
        public float agentRadius { get; set; }
        public float agentHeight { get; set; }
        public float agentClimb { get; set; }
        public float agentSlope { get; set; }
    }

    public struct NavMeshTriangulation
    {
        public Vector3[] vertices;
        public int[] indices;
    }

    public sealed class NavMeshPath
    {
        public Vector3[] corners => throw new DeclaredOnlyException();
        public NavMeshPathStatus status => throw new DeclaredOnlyException();
    }

    /// <summary>A tile here is only a number, which the stand-in of NavMeshSurface sets.</summary>
    public sealed class NavMeshData : Object
    {
        [SerializeField]
        internal int[] m_NavMeshTiles = System.Array.Empty<int>();

        public NavMeshData() => CreateNativeObject();
    }

    public static class NavMesh
    {
        public const int AllAreas = -1;

        /// <summary>A new project has one agent type, whose id is 0. An unknown id gives settings whose id is -1.</summary>
        public static NavMeshBuildSettings GetSettingsByID(int agentTypeID) => new NavMeshBuildSettings { agentTypeID = agentTypeID == 0 ? 0 : -1 };

        public static int GetSettingsCount() => throw new DeclaredOnlyException();

        public static NavMeshBuildSettings GetSettingsByIndex(int index) => throw new DeclaredOnlyException();

        public static string GetSettingsNameFromID(int agentTypeID) => throw new DeclaredOnlyException();

        public static NavMeshTriangulation CalculateTriangulation() => throw new DeclaredOnlyException();

        public static bool SamplePosition(Vector3 sourcePosition, out NavMeshHit hit, float maxDistance, NavMeshQueryFilter filter) => throw new DeclaredOnlyException();

        public static bool CalculatePath(Vector3 sourcePosition, Vector3 targetPosition, NavMeshQueryFilter filter, NavMeshPath path) => throw new DeclaredOnlyException();
    }
}
