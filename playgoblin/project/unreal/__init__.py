"""What the files of an Unreal project or package say."""
